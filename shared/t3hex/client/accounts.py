"""The part of `Client` that signs in and looks players up."""

from t3hex.client.session import Session
from t3hex.v1 import account_pb2


class AccountCalls(Session):
    async def me(self) -> account_pb2.Player:
        return (await self._identity.tokens()).player

    async def access_token(self) -> str:
        """Returns a valid access token, for calling the API without this client."""
        return (await self._identity.tokens()).access_token

    async def register(self, name: str, password: str, *, bot: bool = False) -> account_pb2.Player:
        """Registers a name and password. A guest keeps their games and ratings, but a `bot` is a new account."""
        request = account_pb2.RegisterRequest(name=name, password=password, bot=bot)
        return await self._identity.sign_in(self._accounts.Register, request)

    async def sign_in(self, name: str, password: str) -> account_pb2.Player:
        request = account_pb2.SignInRequest(name=name, password=password)
        return await self._identity.sign_in(self._accounts.SignIn, request)

    async def sign_in_with_open_id(self, id_token: str) -> account_pb2.Player:
        """Signs in with an ID token from the server's OpenID issuer. On first use, a guest keeps their games."""
        request = account_pb2.SignInWithOpenIdRequest(id_token=id_token)
        return await self._identity.sign_in(self._accounts.SignInWithOpenId, request)

    async def change_password(self, name: str, password: str, new_password: str) -> account_pb2.Player:
        """Changes the password, and signs the account out everywhere else."""
        request = account_pb2.ChangePasswordRequest(name=name, password=password, new_password=new_password)
        return await self._identity.sign_in(self._accounts.ChangePassword, request)

    async def recover(self, name: str, recovery_code: str, new_password: str) -> account_pb2.Player:
        """Replaces a forgotten password, and signs the account out everywhere else."""
        request = account_pb2.RecoverAccountRequest(
            name=name, recovery_code=recovery_code, new_password=new_password
        )
        return await self._identity.sign_in(self._accounts.RecoverAccount, request)

    @property
    def recovery_code(self) -> str:
        """The code that came with the password that this client has just set. It is not saved, so show it."""
        return self._identity.recovery_code

    async def rename(self, name: str) -> account_pb2.Player:
        player = (await self._calls.unary(self._accounts.Rename, account_pb2.RenameRequest(name=name))).player
        self._identity.expire()  # The tokens hold the old name.
        return player

    async def account(self) -> account_pb2.GetAccountResponse:
        return await self._calls.unary(self._accounts.GetAccount, account_pb2.GetAccountRequest())

    async def delete_account(self, password: str = "") -> None:
        """Erases the account for good. Its games stay, under its id."""
        await self._calls.unary(
            self._accounts.DeleteAccount, account_pb2.DeleteAccountRequest(password=password)
        )
        self._drop_stream()
        await self.sign_out(force=True)

    async def sign_out(self, *, force: bool = False) -> account_pb2.Player | None:
        """Signs out, and returns who was signed in. A guest cannot sign in again, so that needs `force`."""
        return await self._identity.sign_out(force=force)
