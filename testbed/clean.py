"""Remove from Docker the clusters and images that this checkout made."""

from testbed import image
from testbed.kind import CLUSTERS, KindCluster, Shape

if __name__ == "__main__":
    for folder in CLUSTERS.glob("*"):
        KindCluster(Shape(), folder.name).delete()  # the name alone identifies it
    image.remove_all()
