"""WaveNet's causal layers (section 3.2.2, after van den Oord et al. 2016): no output depends on a later input."""

from torch import Tensor, nn

from ecgrepro_methods.common.layers import conv

FIRST_KERNEL = 8
KERNEL = 3


def causal_conv(inputs: int, outputs: int, size: int, stride: int = 1, dilation: int = 1) -> nn.Module:
    """A convolution that is padded on the left alone."""
    layer = conv(inputs, outputs, size, stride, padded=False)
    layer.dilation = (1, dilation)
    return nn.Sequential(nn.ConstantPad1d(((size - 1) * dilation, 0), 0), layer)


class GatedLayer(nn.Module):
    """tanh(filter) * sigmoid(gate) of a dilated convolution, mixed by a 1x1 convolution."""

    def __init__(self, channels: int, dilation: int) -> None:
        super().__init__()
        self.filter_and_gate = causal_conv(channels, 2 * channels, KERNEL, dilation=dilation)
        self.mix = conv(channels, channels, 1)

    def forward(self, signals: Tensor) -> Tensor:
        # 2 sigmoid(x) - 1 is tanh(x / 2), so one sigmoid, which is far quicker than tanh on a CPU, serves both halves.
        filtered, gate = self.filter_and_gate(signals).sigmoid_().chunk(2, dim=1)
        return self.mix((2 * filtered).sub_(1) * gate)


class CausalStack(nn.Module):
    """Gated layers whose dilation doubles. Each one's output joins the residual path and the sum of skips."""

    def __init__(self, channels: int, layers: int, stride: int) -> None:
        super().__init__()
        self.first = nn.Sequential(causal_conv(1, channels, FIRST_KERNEL, stride), nn.BatchNorm2d(channels))
        self.layers = nn.ModuleList(GatedLayer(channels, 2**index) for index in range(layers))

    def forward(self, signals: Tensor) -> Tensor:
        residual = first = self.first(signals)
        for layer in self.layers:
            residual = layer(residual).add_(residual)
        return residual - first  # The sum of the skips.
