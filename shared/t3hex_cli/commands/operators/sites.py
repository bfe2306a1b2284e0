"""The `t3hex admin` commands for the sites that put Hex in their own products."""

import click

from t3hex.client import Operator
from t3hex.times import instant
from t3hex_cli.operators import with_operator
from t3hex_cli.options import json_option
from t3hex_cli.output import emit, local_time, note, say, table
from t3hex_runtime.auth.callers import SITE_KEY_PREFIX


@click.command("site-key")
@click.argument("name")
@with_operator
async def site_key(operator: Operator, name: str) -> None:
    """Print a new key for a site's backend. Another key for the same NAME acts for the same users."""
    say(await operator.create_site_key(name))
    note("Keep it on the site's backend, and out of its pages. It cannot be shown again.")


@click.command("revoke-site-key")
@click.argument("key_id")
@with_operator
async def revoke_site_key(operator: Operator, key_id: str) -> None:
    """Refuse a site's key from now on. Give its id from 'admin sites', or the key itself."""
    key = await operator.revoke_site_key(key_id.strip().removeprefix(SITE_KEY_PREFIX).partition("_")[0])
    say(f"The key {key.key_id} of {key.site} is revoked.")


@click.command()
@click.argument("name")
@click.argument("url", required=False)
@click.option("--off", is_flag=True, help="Remove the webhook.")
@click.option("--new-secret", is_flag=True, help="Replace the signing secret.")
@with_operator
async def webhook(operator: Operator, name: str, url: str | None, off: bool, new_secret: bool) -> None:
    """Push a site's results to URL, and print the secret that signs them."""
    if off == bool(url):
        raise click.UsageError("Give either a URL or --off.")
    if secret := await operator.set_webhook(name, url or "", new_secret=new_secret):
        say(secret)
    else:
        note(f"{name} has no webhook now.")


@click.command()
@json_option
@with_operator
async def sites(operator: Operator, as_json: bool) -> None:
    """List the sites' keys and webhooks."""
    keys, hooks = await operator.site_keys(), await operator.webhooks()
    if as_json:
        for key in keys:
            times = {"create_time": key.create_time.ToJsonString(), "revoked": key.HasField("revoke_time")}
            emit({"site": key.site, "key_id": key.key_id, **times})
        for hook in hooks:
            emit({"site": hook.site, "url": hook.url, "waiting": hook.waiting_count, "failure": hook.failure})
    elif not keys:
        say("There are no sites. 't3hex admin site-key NAME' makes one.")
    else:
        revoked = [
            local_time(instant(key.revoke_time)) if key.HasField("revoke_time") else "" for key in keys
        ]
        table(
            ("Site", "Key", "Made", "Revoked"),
            (
                (key.site, key.key_id, local_time(instant(key.create_time)), when)
                for key, when in zip(keys, revoked, strict=True)
            ),
        )
        if hooks:
            say()
            table(
                ("Site", "Webhook", "Waiting", "Failure"),
                ((hook.site, hook.url, hook.waiting_count, hook.failure) for hook in hooks),
            )
