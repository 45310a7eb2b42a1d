# Move applications off the masters, and make room for the API server.
goals: [roles]
