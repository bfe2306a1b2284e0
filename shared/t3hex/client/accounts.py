"""The part of `Client` that signs in and looks players up."""

from t3hex.client.session import Session
from t3hex.v1 import account_pb2


class AccountCalls(Session):
    async def me(self) -> account_pb2.Player:
        return (await self._identity.tokens()).player

    async def access_token(self) -> str:
        """Returns a valid access token, for calling the API without this client."""
        return (await self._identity.tokens()).access_token

    async def register(self, name: str, password: str) -> account_pb2.Player:
        """Registers a name and password. A guest who registers keeps their games and ratings."""
        request = account_pb2.RegisterRequest(name=name, password=password)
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

    async def sign_out(self, *, force: bool = False) -> account_pb2.Player | None:
        """Signs out, and returns who was signed in. A guest cannot sign in again, so that needs `force`."""
        return await self._identity.sign_out(force=force)
