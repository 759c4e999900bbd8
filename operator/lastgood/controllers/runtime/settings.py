"""The settings that the chart gives to both programs. The field `health_port` is LASTGOOD_HEALTH_PORT."""

from pydantic import BaseModel

from lastgood.common.environment import Port


class ProcessSettings(BaseModel, frozen=True):
    namespace: str
    """The namespace in which lastgood is installed."""
    health_port: Port
