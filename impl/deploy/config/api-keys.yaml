# Weir does not start until both placeholders are replaced. Keep the real file out of version control.
apiKeys:
  example: CHANGE_ME
hydraApiKeys:
  - CHANGE_ME
