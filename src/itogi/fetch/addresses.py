"""Which addresses may be fetched, and which of them are the same page."""

import asyncio
import ipaddress
import socket
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

TRACKING = ("utm_", "fbclid", "gclid", "yclid", "ysclid", "_openstat", "mc_")
NAT64 = ipaddress.ip_network("64:ff9b::/96")


def is_url(place: str) -> bool:
    return place.lower().startswith(("http://", "https://"))


def identity(url: str) -> str:
    """The same for links that differ in scheme, www, fragment, tracking or a last slash."""
    try:
        parts = urlsplit(url.strip())
        port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    except ValueError:
        return url
    # Older sites escape in windows-1251, whose letters must not all become one stand-in.
    query = parse_qsl(parts.query, True, errors="backslashreplace")
    path = unquote(parts.path, errors="backslashreplace").rstrip("/")
    kept = sorted(one for one in query if not one[0].startswith(TRACKING))
    host = (parts.hostname or "").removeprefix("www.")
    return f"{host}{port}{path}?{urlencode(kept)}"


def is_public(address: str) -> bool:
    """An IPv6 address that carries an IPv4 one is as private as that."""
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(int(parsed) & 0xFFFFFFFF)
        if parsed in NAT64 or int(parsed) == int(carried):
            parsed = carried
        elif parsed.is_site_local:
            return False
        else:
            parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast


async def addresses_of(host: str) -> list[str]:
    """IPv4 first, since more networks have it."""
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return sorted(dict.fromkeys(str(one[4][0]) for one in found), key=lambda one: ":" in one)
