"""The push-to-talk view."""
