"""What developing lastgood needs beside Python packages."""
