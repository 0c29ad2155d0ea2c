# The conformance scenarios, and single checks, that need something the server does not offer.
server:
  # Prompts, completion, logging, sampling and roots.
  - caching:sep-2549-prompts-list-caching-hints
  - completion-complete
  - input-required-result-basic-list-roots
  - input-required-result-basic-sampling
  - input-required-result-capability-check
  - input-required-result-non-tool-request
  - logging-set-level
  - prompts-get-embedded-resource
  - prompts-get-simple
  - prompts-get-with-args
  - prompts-get-with-image
  - prompts-list
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-server-no-log-without-loglevel
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - tools-call-sampling
  - tools-call-with-logging
  # Results other than text and JSON.
  - tools-call-audio
  - tools-call-embedded-resource
  - tools-call-image
  - tools-call-mixed-content
  # Schemas written by hand.
  - http-custom-header-server-validation
  - json-schema-2020-12
  # Forms of a verb's own. The gate asks one question, and takes no answer that it did not ask for.
  - elicitation-sep1034-defaults
  - elicitation-sep1330-enums
  - input-required-result-basic-elicitation
  - input-required-result-ignore-extra-params
  - input-required-result-multi-round
  - input-required-result-multiple-input-requests
  # Resources other than explain entries, and subscriptions.
  - resources-read-binary
  - resources-read-text
  - resources-subscribe
  - resources-templates-read
  - resources-unsubscribe
  # Resuming a stream.
  - server-sse-polling
