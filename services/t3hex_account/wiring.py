"""The account service's settings, and how its parts fit together."""

from functools import partial
from typing import Annotated

from pydantic import Field, PositiveInt
from pydantic_settings import NoDecode

from t3hex.v1 import account_admin_pb2, account_internal_pb2, account_pb2, site_pb2
from t3hex_account.accounts import Accounts
from t3hex_account.admin_handlers import AdminHandlers
from t3hex_account.handlers import Handlers, SignInPolicy
from t3hex_account.internal_handlers import InternalHandlers
from t3hex_account.open_id import Issuer
from t3hex_account.sign_ins import SignIns
from t3hex_account.site_handlers import SiteHandlers
from t3hex_account.site_keys import SiteKeys
from t3hex_account.store import Store
from t3hex_runtime.auth.callers import LONGEST_TOKEN_SECONDS
from t3hex_runtime.errors import StartError
from t3hex_runtime.host import Host
from t3hex_runtime.loops import forever
from t3hex_runtime.process import Service
from t3hex_runtime.settings import CommaList, KeyringSettings, OwnKeys

_HTTPS_OR_LOOPBACK = r"^(https://.+|http://(127\.0\.0\.1|localhost)(:\d+)?(/.*)?)$"


class Settings(KeyringSettings):
    token_keys: OwnKeys
    token_seconds: Annotated[float, Field(ge=1, le=LONGEST_TOKEN_SECONDS)] = 600
    guests: bool = True
    registration: bool | None = None
    guests_per_minute: PositiveInt = 600
    guests_per_hour: PositiveInt = 5_000
    sign_ins_per_minute: PositiveInt = 120
    oidc_issuer: Annotated[str, Field(pattern=_HTTPS_OR_LOOPBACK)] | None = None
    oidc_audience: Annotated[list[str], NoDecode, CommaList] = Field(default_factory=list)
    oidc_client_secret: str = ""


async def wire(settings: Settings, host: Host) -> None:
    if bool(settings.oidc_issuer) != bool(settings.oidc_audience):
        raise StartError("T3HEX_OIDC_ISSUER and T3HEX_OIDC_AUDIENCE go together. Set both, or neither.")
    url, registration = settings.oidc_issuer, settings.registration
    issuer = Issuer(url, settings.oidc_audience, settings.oidc_client_secret) if url else None
    if registration is None:
        registration = settings.guests or issuer is None
    database = await host.database(settings)
    store, sign_ins, site_keys = Store(database), SignIns(database), SiteKeys(database)
    keys = await host.keyring(database, "token", settings.token_keys, settings)
    accounts = Accounts(
        store, sign_ins, keys, settings.token_keys, settings.token_seconds, host.admission.require_disk
    )
    new_guests = [
        host.rate_limit("new guests from this address", settings.guests_per_minute, 60),
        host.rate_limit("new guests from this address this hour", settings.guests_per_hour, 3600),
    ]
    attempts = host.rate_limit("attempts to sign in from this address", settings.sign_ins_per_minute, 60)
    policy = SignInPolicy(settings.guests, registration, issuer, new_guests, attempts)
    internal = InternalHandlers(store, sign_ins, site_keys, keys, settings.token_seconds)

    host.guard.site_of = site_keys.site_of
    host.admit_players(internal.get_access_rules)
    host.offer(account_pb2, Handlers(accounts, store, sign_ins, policy))
    host.offer(site_pb2, SiteHandlers(accounts, store))
    host.offer(account_admin_pb2, AdminHandlers(store, site_keys, keys))
    host.offer(account_internal_pb2, internal)
    host.run(internal.run, partial(forever, sign_ins.forget_old, pause=3600))


SERVICE = Service("account", Settings, wire)
