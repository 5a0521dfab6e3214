//! Sets out whole scenes: at random from a seed, or from a game's table.

use std::f64::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use tablesight_core::geometry::{Camera, Lens, Polygon, Spot};
use tablesight_core::table::{Face, Piece, PieceId, PieceKind, Scenery, Table, Terrain};
use tablesight_core::tags::{Printed, TAG_CELLS};

use crate::{CameraEffects, Cloth, Prop, PropKind, Scene, Surface};

/// How far the table reaches beyond the corner cards' centres.
const BORDER_MM: f64 = 90.0;
/// Paper folded over a piece of cereal box.
const TOKEN_THICKNESS_MM: f64 = 1.0;

/// What to deal at random. Start from [`Self::SMALL`] or [`Self::FULL`], which keep tags above 2.5 pixels a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RandomTable {
    pub picture: (u32, u32),
    /// Roughly between the corner cards' centres.
    pub size_mm: (f64, f64),
    /// Numbered from 1.
    pub heroes: u8,
    /// Numbered from 51.
    pub enemies: u8,
    /// Numbered from [`PieceId::FIRST_FREE`], face down first.
    pub tokens_down: u8,
    pub tokens_up: u8,
    pub boxes: u8,
    /// The figures have toppers and no base cards.
    pub toppers: bool,
    /// The camera looks up to this far from straight down, in radians.
    pub most_tilt: f64,
    /// The lens's k1 is between this and zero.
    pub most_distortion: f64,
    pub mirrored: bool,
}

impl RandomTable {
    /// A few pieces at 720p, for quick tests.
    pub const SMALL: Self = Self {
        picture: (1280, 720),
        size_mm: (680.0, 380.0),
        heroes: 2,
        enemies: 2,
        tokens_down: 4,
        tokens_up: 1,
        boxes: 0,
        toppers: false,
        most_tilt: 0.25,
        most_distortion: -0.06,
        mirrored: false,
    };
    /// A whole game at 1080p.
    pub const FULL: Self = Self {
        picture: (1920, 1080),
        size_mm: (1100.0, 640.0),
        heroes: 6,
        enemies: 4,
        tokens_down: 16,
        tokens_up: 4,
        boxes: 1,
        ..Self::SMALL
    };

    /// The scene for a seed, with every piece in view. Pieces for which there is no room are left out.
    pub fn scene(&self, seed: u64) -> Scene {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let (length, width) = self.size_mm;
        let mut roughly = |mm: f64| mm + rng.random_range(-12.0..12.0);
        let corners =
            [(0.0, 0.0), (roughly(length), 0.0), (roughly(length), roughly(width)), (roughly(0.0), roughly(width))];
        let mut scene = Scene::bare(&corners.map(|(x, y)| Spot::on_table(x, y)), self.picture);
        for card in &mut scene.props {
            card.heading = rng.random_range(-0.3..0.3) + if rng.random() { PI } else { 0.0 };
        }
        scene.look.seed = seed;
        scene.surface.seed = seed;
        scene.surface.cloth = [Cloth::Felt, Cloth::Wood, Cloth::Checked][rng.random_range(0..3)];
        let coefficients = vec![self.most_distortion * rng.random::<f64>()];
        let lens = Lens { coefficients, ..scene.camera.lens.clone() };
        let roll = rng.random_range(-0.04..0.04) + if rng.random() { PI } else { 0.0 };
        scene.aim_camera(lens, self.most_tilt * rng.random::<f64>(), rng.random_range(0.0..TAU), roll);
        scene.camera.mirrored = self.mirrored;
        for _ in 0..self.boxes {
            let Some(at) = scene.free_spot_for(90.0, &mut rng) else { break };
            let outline = Polygon::rectangle(at, rng.random_range(0.0..PI), 130.0, 110.0);
            scene.scenery.push(Scenery { outline, height_mm: rng.random_range(35.0..80.0), standable: true });
        }
        let mut waiting = self.pieces();
        for _ in 0..8 {
            for prop in waiting {
                let Some(at) = scene.free_spot_for(prop.radius(1.0), &mut rng) else { continue };
                scene.props.push(Prop { at: at.at_height(prop.at.z), ..prop }.turned(rng.random_range(-PI..PI)));
            }
            let hidden: Vec<_> =
                scene.table().pieces.iter().filter(|piece| !piece.seen).map(|piece| piece.id).collect();
            waiting = scene.props.extract_if(.., |prop| hidden.contains(&prop.id)).collect();
            if waiting.is_empty() {
                break;
            }
        }
        scene
    }

    fn pieces(&self) -> Vec<Prop> {
        let figure = |number: u8| {
            let printed = if self.toppers { Printed::Topper(number) } else { Printed::BaseCard(number) };
            Prop::new(PieceId::of_figure(number), PropKind::Printed(printed), Spot::default())
        };
        let up = [Face::A, Face::B, Face::C, Face::X].into_iter().cycle().take(self.tokens_up.into());
        let faces = std::iter::repeat_n(Face::Down, self.tokens_down.into()).chain(up);
        let token =
            |(id, face)| Prop::piece(PieceId(id), PieceKind::Token(face), Spot::new(0.0, 0.0, TOKEN_THICKNESS_MM));
        let figures = (1..50).take(self.heroes.into()).chain((51..100).take(self.enemies.into()));
        figures.map(figure).chain((PieceId::FIRST_FREE.0..).zip(faces).map(token)).collect()
    }
}

impl Prop {
    pub fn of_piece(piece: &Piece) -> Self {
        Self::piece(piece.id, piece.kind, piece.at).turned(piece.card_heading.unwrap_or(0.0))
    }

    /// Of the circle that holds it, seen from above.
    fn radius(&self, print_scale: f64) -> f64 {
        let (length, width) = self.printed().map_or((200.0, 130.0), Printed::paper_mm);
        length.hypot(width) / 2.0 * print_scale
    }
}

impl Scene {
    /// A felt table with only its corner cards, under a webcam that looks straight down.
    pub fn bare(corners: &[Spot], (width, height): (u32, u32)) -> Self {
        let (low, high) = Polygon::new(corners.iter().copied()).bounds();
        let low = low.offset(0.0, -BORDER_MM, -BORDER_MM);
        let high = high.offset(0.0, BORDER_MM, BORDER_MM);
        let lens = Lens::ordinary(width, height);
        let mut scene = Self {
            camera: Camera::looking(lens.clone(), Spot::new(0.0, 0.0, 1000.0), Spot::default(), 0.0),
            look: CameraEffects::WEBCAM,
            surface: Surface { low, high, cloth: Cloth::Felt, seed: 0 },
            print_scale: 1.0,
            kit_scale: None,
            props: (0..4).zip(corners).map(|(card, at)| Prop::corner_card(card, *at)).collect(),
            scenery: Vec::new(),
            arms: Vec::new(),
            glare: Vec::new(),
            cuttings: Default::default(),
        };
        scene.aim_camera(lens, 0.0, 0.0, 0.0);
        scene
    }

    /// A game's table, from straight above. Without corner cards, it gets some at the corners of the play area, or round
    /// the pieces; vision's frame is then this one only if that puts card 0 at the origin.
    pub fn of_table(table: &Table, terrain: &Terrain, picture: (u32, u32)) -> Self {
        let mut corners = table.corners.clone();
        if corners.len() < 4 {
            let places = table.pieces.iter().flat_map(|piece| [-120.0, 120.0].map(|by| piece.at.offset(0.0, by, by)));
            let round_pieces = || Polygon::new(places.chain([Spot::default(), Spot::on_table(600.0, 400.0)]));
            let (low, high) = terrain.play_area.clone().unwrap_or_else(round_pieces).bounds();
            corners = vec![low, Spot::on_table(high.x, low.y), high, Spot::on_table(low.x, high.y)];
        }
        let mut scene = Self::bare(&corners, picture);
        scene.props.extend(table.pieces.iter().map(Prop::of_piece));
        scene.scenery.clone_from(&terrain.scenery);
        scene
    }

    /// Puts the camera as near as shows the corner cards, leaning `tilt` from upright towards `bearing`.
    pub fn aim_camera(&mut self, lens: Lens, tilt: f64, bearing: f64, roll: f64) {
        let Surface { low, high, .. } = self.surface;
        let low = low.offset(0.0, -5.0, 15.0);
        let high = high.offset(0.0, 5.0, -15.0);
        let middle = low.lerp(high, 0.5);
        let mirrored = self.camera.mirrored;
        let corners = [low, Spot::on_table(high.x, low.y), high, Spot::on_table(low.x, high.y)];
        for distance in (0..300).map(|step| 300.0 * 1.015_f64.powi(step)) {
            let from = middle.step(bearing, distance * tilt.sin()).at_height(distance * tilt.cos());
            self.camera = Camera { mirrored, ..Camera::looking(lens.clone(), from, middle, roll) };
            if corners.iter().all(|corner| self.camera.sees(*corner)) {
                break;
            }
        }
    }

    /// The pixels across one cell of the smallest tag in view.
    pub fn least_pixels_per_cell(&self) -> f64 {
        let sides =
            self.visible_tags().into_iter().flat_map(|tag| [1, 3].map(|n| tag.corners[0].distance_to(tag.corners[n])));
        sides.fold(f64::INFINITY, f64::min) / TAG_CELLS as f64
    }

    /// A random place on the bare table between the corner cards, with room for a base card at any heading.
    pub fn free_spot(&self, rng: &mut impl RngExt) -> Option<Spot> {
        self.free_spot_for(Prop::figure(1, Spot::default()).radius(self.print_scale), rng)
    }

    fn free_spot_for(&self, radius: f64, rng: &mut impl RngExt) -> Option<Spot> {
        let Surface { low, high, .. } = self.surface;
        let mut between = |low: f64, high: f64| low + BORDER_MM + (high - low - 2.0 * BORDER_MM) * rng.random::<f64>();
        (0..500).map(|_| Spot::on_table(between(low.x, high.x), between(low.y, high.y))).find(|spot| {
            self.props.iter().all(|prop| prop.at.flat_distance_to(*spot) > prop.radius(self.print_scale) + radius + 5.0)
                && self.scenery.iter().all(|scenery| scenery.outline.distance_to(*spot) > radius + 30.0)
        })
    }
}
