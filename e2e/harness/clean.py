"""Remove from Docker the clusters and images that this checkout made."""

from e2e.harness import image
from e2e.harness.kind import CLUSTERS, KindCluster, Shape

if __name__ == "__main__":
    for folder in CLUSTERS.glob("*"):
        KindCluster(Shape(), folder.name).delete()  # the name alone identifies it
    image.remove_all()
