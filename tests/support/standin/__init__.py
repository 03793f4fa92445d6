"""A stateful stand-in for GitHub, over HTTP on loopback. Start with `github.StandIn`."""
