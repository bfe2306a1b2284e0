-- When a ban or an erasure last changed, so that `rating` can ask for just the changes.
ALTER TABLE account.accounts ADD shut_out_time timestamptz;
UPDATE account.accounts SET shut_out_time = now() WHERE banned OR erased;
CREATE INDEX accounts_by_shut_out_time ON account.accounts (shut_out_time) WHERE shut_out_time IS NOT NULL;
