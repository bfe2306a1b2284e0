version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENTS
breaking:
  use:
    - FILE
  # Only services speak these.
  ignore:
    - proto/t3hex/v1/account_internal.proto
    - proto/t3hex/v1/batch.proto
    - proto/t3hex/v1/game_internal.proto
    - proto/t3hex/v1/trunk.proto
