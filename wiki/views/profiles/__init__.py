"""The pages of profiles and abilities."""
