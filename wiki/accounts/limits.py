"""Limits on how often people may act, and on what they may upload."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CommunityLimits:
    """The default limits, each of which an operator may change.

    Those counted by network address are generous, since a games club shares one address.
    """

    sign_ups_an_hour: int = 10
    resets_an_hour: int = 10
    confirmations_an_hour: int = 3
    reports_an_hour: int = 20
    proposals_an_hour: int = 20
    comments_an_hour: int = 30
    uploads_an_hour: int = 20
    shares_an_hour: int = 300
    names_an_hour: int = 300
    misses_an_hour: int = 300
    api_requests_a_minute: int = 6000
    costly_seconds_a_minute: int = 12
    upload_bytes: int = 10 * 1024 * 1024
    upload_pixels: int = 40_000_000
    army_bytes: int = 5_000_000
