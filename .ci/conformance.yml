# The conformance scenarios, and single checks, that need something the server does not offer.
server:
  # Sampling and roots.
  - input-required-result-basic-list-roots
  - input-required-result-basic-sampling
  - input-required-result-capability-check
  - input-required-result-multiple-input-requests
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - tools-call-sampling
  # Subscriptions.
  - resources-subscribe
  - resources-unsubscribe
  # Schemas written by hand.
  - http-custom-header-server-validation
  - json-schema-2020-12
  # `enumNames` in the protocol that deprecates it.
  - elicitation-sep1330-enums:elicitation-sep1330-legacy-enumnames
  # Resuming a stream.
  - server-sse-polling:server-sse-priming-event
  - server-sse-polling:server-sse-retry-field
