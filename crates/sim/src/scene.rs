//! Everything on and over the virtual table at one moment, as plain data.

use std::collections::BTreeMap;
use std::sync::Arc;

use tablesight_core::colours::{self, Rgb};
use tablesight_core::geometry::{Base, Camera, Spot};
use tablesight_core::table::{PieceId, PieceKind, Scenery};
use tablesight_core::tags::marker::Marker;
use tablesight_core::tags::scale::KitScale;
use tablesight_core::tags::{Printed, SMALL_TOPPER_HEIGHT_MM, TOPPER_HEIGHT_MM};

#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub camera: Camera,
    pub look: CameraEffects,
    pub surface: Surface,
    /// How much larger than its stated size the kit was printed.
    pub print_scale: f64,
    /// What the corner cards' scale tags say, if they have any.
    pub kit_scale: Option<KitScale>,
    /// Pieces that are shown as they were cut from a page, in place of plain paper with tags.
    pub cuttings: BTreeMap<Printed, Arc<Cutting>>,
    pub props: Vec<Prop>,
    pub scenery: Vec<Scenery>,
    pub arms: Vec<Arm>,
    pub glare: Vec<Glare>,
}

impl Scene {
    pub fn prop(&self, id: PieceId) -> Option<&Prop> {
        self.props.iter().find(|prop| prop.id == id)
    }

    pub fn prop_mut(&mut self, id: PieceId) -> Option<&mut Prop> {
        self.props.iter_mut().find(|prop| prop.id == id)
    }

    /// The first place along `heading` from which a hand no longer shows in the picture.
    pub(super) fn out_of_view(&self, from: Spot, heading: f64) -> Spot {
        let mut steps = (0..200).map(|step| from.step(heading, f64::from(step) * 25.0));
        let edge = steps.find(|spot| !self.camera.sees(*spot) && !self.camera.sees(spot.at_height(0.0)));
        edge.unwrap_or(from).step(heading, 150.0)
    }
}

/// A piece of a page in black and white, measured in the page's pixels from its top left.
#[derive(Debug, PartialEq, Eq)]
pub struct Cutting {
    pub pixels_per_mm: u8,
    pub size: [u16; 2],
    /// The place from which its tags are laid out.
    pub middle: [u16; 2],
    /// Each stretch of ink: its row, its first column and the column after its last.
    pub runs: Vec<[u16; 3]>,
}

/// What the lens and sensor do to the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CameraEffects {
    /// The standard deviation of the blur, up to 3.
    pub blur_px: f64,
    /// The standard deviation of the noise, in grey levels.
    pub noise: f64,
    /// Multiplies the brightness.
    pub exposure: f64,
    /// Applied after the blur. Above 1, white bleeds into black and tags look smaller, as in a real camera.
    pub gamma: f64,
    /// Seeds the noise.
    pub seed: u64,
}

impl CameraEffects {
    /// No blur and no noise.
    pub const PERFECT: Self = Self { blur_px: 0.0, noise: 0.0, exposure: 1.0, gamma: 1.0, seed: 0 };
    pub const WEBCAM: Self = Self { blur_px: 0.6, noise: 2.0, ..Self::PERFECT };
}

/// The table top, between two opposite corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub low: Spot,
    pub high: Spot,
    pub cloth: Cloth,
    /// Seeds the grain.
    pub seed: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cloth {
    Felt,
    Wood,
    Checked,
}

/// Anything that a hand can pick up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop {
    pub id: PieceId,
    pub form: PropKind,
    /// The centre of the paper, or of a figure's foot.
    pub at: Spot,
    /// The direction of the tags' right-hand side, in radians.
    pub heading: f64,
    /// Radians over about the heading: 0 is upright and a quarter turn is lying down, card and all.
    pub tilt: f64,
    /// The toy that stands on a base card or under a topper.
    pub body: Option<Body>,
    /// How far the paper is above `at`: the height of a topper, which the print scale multiplies.
    pub mast_mm: f64,
    /// How much larger than the rest of the kit it was printed.
    pub scale: f64,
    /// How far the ends of its paper stand up, each from a crease beside the middle.
    pub curl_mm: f64,
    /// The base of a model on a marker, whose tab is behind it.
    pub base: Option<Base>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropKind {
    Printed(Printed),
    Mug,
    /// Large enough to cover a corner card.
    Book,
    Die {
        value: u16,
        colour: Rgb,
        edge_mm: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub height_mm: f64,
    pub colour: Rgb,
}

impl Prop {
    /// The id of corner card `card` among the props, which no piece has.
    pub const fn corner_id(card: u8) -> PieceId {
        PieceId(u32::MAX - card as u32)
    }

    pub fn new(id: PieceId, form: PropKind, at: Spot) -> Self {
        let toy = |figure, height_mm| Some(Body { height_mm, colour: colours::of_piece(PieceKind::Figure(figure)) });
        let (body, mast_mm) = match form {
            PropKind::Printed(Printed::BaseCard(figure)) => (toy(figure, 55.0), 0.0),
            PropKind::Printed(Printed::Marker(marker)) => (toy(marker.figure, 32.0), 0.0),
            PropKind::Printed(Printed::Topper(figure)) => (toy(figure, 50.0), TOPPER_HEIGHT_MM),
            PropKind::Printed(Printed::SmallTopper(figure)) => (toy(figure, 36.0), SMALL_TOPPER_HEIGHT_MM),
            _ => (None, 0.0),
        };
        Self { id, form, at, heading: 0.0, tilt: 0.0, body, mast_mm, scale: 1.0, curl_mm: 0.0, base: None }
    }

    pub fn corner_card(card: u8, at: Spot) -> Self {
        Self::new(Self::corner_id(card), PropKind::Printed(Printed::CornerCard(card)), at)
    }

    /// A 28 mm figure on its own base and its marker.
    pub fn model(marker: Marker, base: Base, at: Spot) -> Self {
        let form = PropKind::Printed(Printed::Marker(marker));
        Self { base: Some(base), ..Self::new(PieceId::of_figure(marker.figure), form, at) }
    }

    /// A figure on its base card.
    pub fn figure(figure: u8, at: Spot) -> Self {
        Self::piece(PieceId::of_figure(figure), PieceKind::Figure(figure), at)
    }

    /// Any piece. Chips of one kind take its different tags in turn, by `id`.
    pub fn piece(id: PieceId, kind: PieceKind, at: Spot) -> Self {
        let printed = match kind {
            PieceKind::Figure(figure) => Some(Printed::BaseCard(figure)),
            _ if let Some(number) = id.one_sided_number() => Some(Printed::one_sided(number)),
            chip => Printed::chips(chip).nth(id.0 as usize % Printed::chips(chip).count().max(1)),
        };
        Self::new(id, printed.map_or(PropKind::Book, PropKind::Printed), at)
    }

    pub fn turned(self, heading: f64) -> Self {
        Self { heading, ..self }
    }

    pub fn printed(&self) -> Option<Printed> {
        match self.form {
            PropKind::Printed(printed) => Some(printed),
            PropKind::Mug | PropKind::Book | PropKind::Die { .. } => None,
        }
    }

    pub fn kind(&self) -> Option<PieceKind> {
        self.printed()?.kind()
    }
}

/// An arm that reaches in from outside the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arm {
    /// Where finger and thumb meet.
    pub hand: Spot,
    /// From the hand towards the shoulder, in radians.
    pub heading: f64,
    pub skin: Rgb,
    pub sleeve: Rgb,
}

/// A lamp's reflection, which washes out whatever is under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glare {
    pub at: Spot,
    pub radius_mm: f64,
    /// From 0 to 1, which is pure white in the middle.
    pub strength: f64,
}
