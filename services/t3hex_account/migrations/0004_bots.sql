-- Earlier releases cannot run after this.
-- They would show a bot account as a person, and rate its games.

ALTER TABLE account.accounts ADD bot boolean NOT NULL DEFAULT false;
