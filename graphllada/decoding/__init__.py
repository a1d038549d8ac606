"""The one decoding loop, and the orders and constraints handed to it."""
