version: v1
lint:
  use:
    - STANDARD
  ignore:
    - grpc
