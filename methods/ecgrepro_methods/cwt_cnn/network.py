"""Three convolutions on the scalogram, joined by the RR features at a dense layer."""

import torch
from torch import Tensor, nn

from ecgrepro_methods.cwt_cnn.features import RR_FEATURES
from ecgrepro_methods.cwt_cnn.scalogram import Scalogram

FIRST_POOLING = 5


class ScalogramNetwork(nn.Module):
    """The authors' network, on images. ReLU commutes with max pooling, so it comes second, on the smaller map.

    With `strided`, the first convolution visits one frequency in five instead of keeping the largest of five.
    That leaves the weights as they are and saves four fifths of the work.
    """

    def __init__(self, classes: int, strided: bool) -> None:
        super().__init__()
        stride = FIRST_POOLING if strided else 1
        self.maps = nn.Sequential(
            *_block(
                nn.Conv2d(1, 16, 7, (stride, 1), bias=False), nn.MaxPool2d((FIRST_POOLING // stride, FIRST_POOLING))
            ),
            *_block(nn.Conv2d(16, 32, 3, bias=False), nn.MaxPool2d(3)),
            *_block(nn.Conv2d(32, 64, 3, bias=False), nn.MaxPool2d(3)),  # The whole of a 3 x 3 map.
            nn.Flatten(),
        )
        self.decide = nn.Sequential(nn.Linear(64 + RR_FEATURES, 32), nn.ReLU(), nn.Linear(32, classes))
        for layer in self.modules():
            if isinstance(layer, nn.Conv2d | nn.Linear):
                nn.init.kaiming_normal_(layer.weight)
                if layer.bias is not None:
                    nn.init.zeros_(layer.bias)
        self.to(memory_format=torch.channels_last)

    def forward(self, images: Tensor, rr: Tensor) -> Tensor:
        return self.decide(torch.cat([self.maps(images[..., None].permute(0, 3, 1, 2)), rr], dim=1))


def _block(convolution: nn.Conv2d, pooling: nn.Module) -> list[nn.Module]:
    return [convolution, nn.BatchNorm2d(convolution.out_channels), pooling, nn.ReLU()]


class OnBeats(nn.Module):
    """A network fed batch by batch with scalograms. The transform is apart from it so that no saved model holds it."""

    def __init__(self, network: ScalogramNetwork) -> None:
        super().__init__()
        self.scalogram, self.network = Scalogram(), network

    def forward(self, condensed: Tensor, rr: Tensor) -> Tensor:
        return self.network(self.scalogram(condensed), rr)
