"""What stands between the network and Django: worker processes, buffering and proxies."""
