//! The two frames in which places on the table are given, and the turn and slide that joins them.

use std::fmt::Debug;
use std::marker::PhantomData;

use nalgebra::{IsometryMatrix3, Vector3};

/// Says where a place's origin and axes are. In every frame, lengths are millimetres and z is up from the table.
pub trait TableFrame: Copy + Debug + Default + PartialEq + 'static {}

/// What vision measures in: the origin is the centre of corner card 0, and x points to card 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VisionFrame;

/// What games are played, saved and drawn in. It starts as vision's, and stays put when the cards are laid anew.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GameFrame;

impl TableFrame for VisionFrame {}
impl TableFrame for GameFrame {}

/// Takes places from one frame to another. Points, outlines, pieces and cameras each have an `in_frame` that uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transform<To, From> {
    pub(super) isometry: IsometryMatrix3<f64>,
    frames: PhantomData<(To, From)>,
}

pub type GameFromVision = Transform<GameFrame, VisionFrame>;
pub type VisionFromGame = Transform<VisionFrame, GameFrame>;

impl<To: TableFrame, From: TableFrame> Transform<To, From> {
    /// For frames that have not parted.
    pub fn identity() -> Self {
        Self::default()
    }

    /// Turns about the origin by `turn` radians anticlockwise, then slides by `x` and `y`.
    pub fn new(turn: f64, x: f64, y: f64) -> Self {
        Self { isometry: IsometryMatrix3::new(Vector3::new(x, y, 0.0), Vector3::z() * turn), frames: PhantomData }
    }

    /// Radians anticlockwise.
    pub fn turn(&self) -> f64 {
        let along_x = self.isometry * Vector3::x();
        along_x.y.atan2(along_x.x)
    }
}
