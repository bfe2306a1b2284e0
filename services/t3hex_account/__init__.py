"""The account service: guests, registered players and their sign-ins."""
