"""Pure: discovery documents make coverage, gaps and guard policies."""
