"""The packet rules that decide which server a new connection reaches."""
