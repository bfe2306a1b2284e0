"""The account service's settings, and how its parts fit together."""

from functools import partial

from t3hex.v1 import account_pb2
from t3hex_account.accounts import Accounts
from t3hex_account.handlers import Handlers
from t3hex_account.passwords import Passwords
from t3hex_account.store import Store
from t3hex_runtime.host import Host, Service
from t3hex_runtime.loops import forever
from t3hex_runtime.settings import GuardSettings, Key, PostgresSettings, Seconds


class Settings(GuardSettings, PostgresSettings):
    token_key: Key
    token_seconds: Seconds = 600
    guests: bool = True


async def wire(settings: Settings, host: Host) -> None:
    store = Store(await host.database(settings))
    accounts = Accounts(
        store, Passwords(), settings.token_key, settings.token_seconds, guests=settings.guests
    )
    host.offer(account_pb2, Handlers(accounts), settings)
    host.run(partial(forever, store.forget_old_sign_ins, pause=3600))


SERVICE = Service("account", Settings, wire)
