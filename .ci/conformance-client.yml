# The client scenarios that must fail, because they test what the verifier does not offer.
client:
  # It declares no elicitation.
  - elicitation-sep1034-client-defaults
  - sep-2322-client-request-state
