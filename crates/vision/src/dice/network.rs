//! Runs a stack of convolutions that `training/` has fitted.

use std::sync::LazyLock;

use nalgebra::{DMatrix, DVector};

/// Says how likely each fourth pixel is to be the middle of a die's top.
pub static FINDER: LazyLock<Network> = LazyLock::new(|| {
    Network::load(&[(12, 3, 2), (24, 3, 2), (24, 3, 1), (24, 3, 1), (1, 1, 1)], tablesight_models::DICE_FINDER)
});
/// Gives a patch's scores for no die and for each value, and then the top's offset and size.
pub static READER: LazyLock<Network> = LazyLock::new(|| {
    let layers = [(16, 3, 1), (32, 3, 2), (32, 3, 1), (48, 3, 2), (48, 3, 1), (64, 3, 2), (64, 5, 1), (10, 1, 1)];
    Network::load(&layers, tablesight_models::DICE_READER)
});

/// A square picture with a column of channels for each pixel, row by row.
#[derive(Clone)]
pub struct Features {
    pub side: usize,
    pub values: DMatrix<f32>,
}

struct Convolution {
    kernel: usize,
    stride: usize,
    weights: DMatrix<f32>,
    biases: DVector<f32>,
}

pub struct Network(Vec<Convolution>);

impl Network {
    /// Each layer is its output channels, its kernel and its stride. training/networks.py lays out the bytes.
    fn load(layers: &[(usize, usize, usize)], bytes: &[u8]) -> Self {
        let mut numbers = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        let mut inputs = 3;
        let mut convolutions = Vec::new();
        for &(outputs, kernel, stride) in layers {
            let width = kernel * kernel * std::mem::replace(&mut inputs, outputs);
            let weights = DMatrix::from_row_iterator(outputs, width, numbers.by_ref().take(outputs * width));
            let biases = DVector::from_iterator(outputs, numbers.by_ref().take(outputs));
            convolutions.push(Convolution { kernel, stride, weights, biases });
        }
        assert!(numbers.next().is_none(), "the embedded network has other layers than these");
        Self(convolutions)
    }

    pub fn run(&self, mut features: Features) -> Features {
        for (index, convolution) in self.0.iter().enumerate() {
            if index > 0 {
                features.values.apply(|value| *value = value.max(0.0));
            }
            features = convolution.apply(&features);
        }
        features
    }
}

impl Convolution {
    fn apply(&self, input: &Features) -> Features {
        let padding = usize::from(self.kernel == 3);
        let side = (input.side + 2 * padding - self.kernel) / self.stride + 1;
        let channels = input.values.nrows();
        let pixels = input.values.as_slice();
        let mut windows = DMatrix::zeros(self.weights.ncols(), side * side);
        for (index, window) in windows.as_mut_slice().chunks_exact_mut(self.weights.ncols()).enumerate() {
            let left = index % side * self.stride;
            let top = index / side * self.stride;
            let from = left.max(padding) - padding;
            let to = (left + self.kernel - padding).min(input.side);
            for (down, line) in window.chunks_exact_mut(self.kernel * channels).enumerate() {
                if let Some(row) = (top + down).checked_sub(padding).filter(|row| *row < input.side) {
                    let shown = &pixels[(row * input.side + from) * channels..(row * input.side + to) * channels];
                    line[(from + padding - left) * channels..][..shown.len()].copy_from_slice(shown);
                }
            }
        }
        let mut values = &self.weights * windows;
        for mut pixel in values.column_iter_mut() {
            pixel += &self.biases;
        }
        Features { side, values }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_padded_convolution_with_a_stride_sums_what_is_inside_the_picture() {
        let sum =
            Convolution { kernel: 3, stride: 2, weights: DMatrix::repeat(1, 9, 1.0), biases: DVector::repeat(1, 0.5) };
        let counting = Features { side: 3, values: DMatrix::from_fn(1, 9, |_, pixel| pixel as f32) };
        assert_eq!(sum.apply(&counting).values.as_slice(), [8.5, 12.5, 20.5, 24.5]);
    }
}
