"""What the fork server loads once, for every service that it starts."""

import gc
import os

from t3hex_runtime.services import SERVICES, service_named
from t3hex_zen import warm_up

os.environ.setdefault("GRPC_VERBOSITY", "NONE")  # As the command does, before it imports gRPC.
for name in SERVICES:
    service_named(name)
warm_up()
gc.freeze()  # Otherwise each fork's first collection would copy every page.
