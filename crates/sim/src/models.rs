//! Builds what is in a scene from flat faces, rounded rods and soft patches, in table space.

use std::f64::consts::TAU;
use std::sync::Arc;

use tablesight_core::colours::{self, BLACK, Rgb, WHITE};
use tablesight_core::geometry::{Polygon, Spot};
use tablesight_core::table::{Face, PieceKind};
use tablesight_core::tags::marker::reach_mm;
use tablesight_core::tags::scale::{Digit, SCALE_TAG_MM};
use tablesight_core::tags::{Printed, TAG_CELLS, Tag};

use crate::{Arm, Body, Cutting, Prop, PropKind, Scene};

const PAPER: Rgb = [232, 231, 226];
pub const INK: Rgb = [26, 26, 28];
/// From the middle of a curled card to where each end begins to rise.
const CREASE_MM: f64 = 14.0;
/// How far a shadow falls along x and y for each millimetre of height.
const SHADOW_SLANT: (f64, f64) = (0.22, 0.3);

#[derive(Clone, Debug, PartialEq)]
pub enum Solid {
    Face {
        corners: Vec<Spot>,
        colour: Rgb,
    },
    /// The black cells. Corners go bottom left, bottom right, top right, top left.
    Tag {
        id: u16,
        corners: [Spot; 4],
    },
    /// The ink on a piece of a page, with its corners in the same order.
    Ink {
        cutting: Arc<Cutting>,
        corners: [Spot; 4],
    },
    Rod {
        ends: [Spot; 2],
        radius: f64,
        colour: Rgb,
    },
    /// Shadow or glare, which tints whatever is lower than `below`.
    Patch {
        ends: [Spot; 2],
        radius: f64,
        colour: Rgb,
        strength: f64,
        below: f64,
    },
}

/// Every shape in the scene, in the order in which to paint them.
pub fn shapes_of(scene: &Scene) -> Vec<Solid> {
    let mut model = ToyModel { scene, solids: Vec::new(), patches: Vec::new() };
    for scenery in &scene.scenery {
        model.block(&scenery.outline.corners(), 0.0, scenery.height_mm, [134, 142, 156]);
        for (from, to) in scenery.outline.sides() {
            let half_way_up = scenery.height_mm / 2.0;
            model.shadow([from.at_height(half_way_up), to.at_height(half_way_up)], half_way_up / 3.0, 0.0, 4.0);
        }
    }
    // A chip goes under a card that was put down at the same height.
    let level =
        |prop: &Prop| prop.at.z - if matches!(prop.form, PropKind::Printed(Printed::Chip(..))) { 3.0 } else { 0.0 };
    let mut props: Vec<_> = scene.props.iter().collect();
    props.sort_by(|a, b| level(a).total_cmp(&level(b)));
    for prop in props {
        model.prop(prop);
    }
    for arm in &scene.arms {
        model.arm(arm);
    }
    model.patches.extend(scene.glare.iter().map(|glare| Solid::Patch {
        ends: [glare.at; 2],
        radius: glare.radius_mm,
        colour: WHITE,
        strength: glare.strength,
        below: f64::MAX,
    }));
    model.solids.extend(model.patches);
    model.solids
}

impl Prop {
    /// A place in the prop's own frame: right and up across its paper, and out of it.
    fn local(&self, right: f64, up: f64, out: f64) -> Spot {
        let (sin, cos) = self.tilt.sin_cos();
        // Tipping over, it rests on the paper's edge.
        let raised = self.printed().map_or(0.0, |printed| printed.paper_mm().1 / 2.0) * sin.abs();
        self.at.offset(self.heading, right, up * cos - out * sin).at_height(self.at.z + raised + up * sin + out * cos)
    }

    /// On its paper, from sizes as they would be printed at 100%.
    fn rectangle(&self, right: f64, length: f64, width: f64, scale: f64) -> [Spot; 4] {
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        let scale = scale * self.scale;
        corners.map(|(x, y)| {
            let (right, lift) = self.curled(right + x * length);
            let right = right - self.tab_behind_mm();
            self.local(right * scale, y * width * scale, (self.mast_mm + lift) * scale)
        })
    }

    fn tab_behind_mm(&self) -> f64 {
        match (self.printed(), self.base) {
            (Some(Printed::Marker(marker)), Some(base)) => reach_mm(marker.tab_mm(), base.length_mm),
            _ => 0.0,
        }
    }

    /// How far right and up a place along its paper ends up.
    fn curled(&self, right: f64) -> (f64, f64) {
        let end = self.printed().map_or(CREASE_MM, |printed| printed.paper_mm().0 / 2.0) - CREASE_MM;
        let beyond = (right.abs() - CREASE_MM).max(0.0);
        let sin = if end > 0.0 { self.curl_mm / end } else { 0.0 };
        (right - right.signum() * beyond * (1.0 - (1.0 - sin * sin).sqrt()), beyond * sin)
    }

    /// The corners of one of its tags, grown by `rim` cells all round.
    pub(super) fn tag_corners(&self, tag: Tag, print_scale: f64, rim: f64) -> [Spot; 4] {
        let size = tag.size_mm * (1.0 + 2.0 * rim / TAG_CELLS as f64);
        self.rectangle(tag.offset_mm, size, size, print_scale)
    }

    /// Whether its printed side is towards `eye`.
    pub(super) fn faces(&self, eye: Spot) -> bool {
        eye.distance_to(self.local(0.0, 0.0, self.mast_mm + 1.0)) < eye.distance_to(self.local(0.0, 0.0, self.mast_mm))
    }
}

struct ToyModel<'a> {
    scene: &'a Scene,
    solids: Vec<Solid>,
    patches: Vec<Solid>,
}

impl ToyModel<'_> {
    fn face(&mut self, corners: impl Into<Vec<Spot>>, colour: Rgb) {
        self.solids.push(Solid::Face { corners: corners.into(), colour });
    }

    fn rod(&mut self, from: Spot, to: Spot, radius: f64, colour: Rgb) {
        self.solids.push(Solid::Rod { ends: [from, to], radius, colour });
    }

    /// The shadow of a rod on the level `ground`. It spares whatever is higher than `below`.
    fn shadow(&mut self, ends: [Spot; 2], radius: f64, ground: f64, below: f64) {
        let cast = |end: Spot| {
            let drop = end.z - ground;
            Spot::new(end.x + drop * SHADOW_SLANT.0, end.y + drop * SHADOW_SLANT.1, ground)
        };
        self.patches.push(Solid::Patch { ends: ends.map(cast), radius, colour: BLACK, strength: 0.3, below });
    }

    fn block(&mut self, outline: &[Spot], bottom: f64, top: f64, colour: Rgb) {
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let light = 0.62 + 0.16 * from.heading_to(*to).cos();
            let wall = [from.at_height(bottom), to.at_height(bottom), to.at_height(top), from.at_height(top)];
            self.face(wall, colour.map(|channel| (f64::from(channel) * light) as u8));
        }
        self.face(outline.iter().map(|corner| corner.at_height(top)).collect::<Vec<_>>(), colour);
    }

    fn prop(&mut self, prop: &Prop) {
        let at = prop.at;
        let ground = prop.at.z;
        match prop.form {
            PropKind::Printed(printed) if let Some(cutting) = self.scene.cuttings.get(&printed) => {
                self.cutting(prop, cutting)
            }
            PropKind::Printed(printed) => self.paper(prop, printed),
            PropKind::Book => {
                let outline = Polygon::rectangle(at, prop.heading, 200.0, 130.0).corners();
                self.block(&outline, ground, ground + 15.0, [52, 74, 128]);
            }
            PropKind::Die { value, colour, edge_mm } => self.die(prop, value, colour, edge_mm.into()),
            PropKind::Mug => {
                let ring = |radius, z| (0..20).map(move |n| at.step(f64::from(n) * TAU / 20.0, radius).at_height(z));
                let top = ground + 90.0;
                let glaze = [190, 62, 58];
                self.block(&ring(40.0, ground).collect::<Vec<_>>(), ground, top, glaze);
                self.face(ring(34.0, top).collect::<Vec<_>>(), [70, 44, 28]);
                self.rod(prop.local(42.0, 0.0, 70.0), prop.local(62.0, 0.0, 55.0), 7.0, glaze);
                self.shadow([at, at.at_height(top)], 40.0, ground, ground + 5.0);
            }
        }
        if let Some(base) = prop.base.filter(|_| prop.tilt == 0.0) {
            self.block(&base.at(at, prop.heading).outline(0.0, 24), ground, ground + 3.0, [44, 40, 36]);
        }
        if let Some(body) = prop.body {
            self.body(prop, body);
        }
    }

    fn die(&mut self, prop: &Prop, value: u16, colour: Rgb, edge: f64) {
        let at = prop.at;
        self.block(&Polygon::rectangle(at, prop.heading, edge, edge).corners(), at.z, at.z + edge, colour);
        let is_pale = colour.map(u32::from).iter().sum::<u32>() > 420;
        let mut pips = |value: u16, place: &dyn Fn(f64, f64) -> Spot| {
            let pairs = [(1.0, -1.0), (1.0, 1.0), (1.0, 0.0)].into_iter().take(usize::from(value / 2));
            for (x, y) in pairs.flat_map(|(x, y)| [(x, y), (-x, -y)]).chain((value % 2 == 1).then_some((0.0, 0.0))) {
                let rim = (0..10).map(|step| (f64::from(step) * TAU / 10.0).sin_cos());
                let rim = rim.map(|(sin, cos)| place(edge * (0.26 * x + 0.1 * cos), edge * (0.26 * y + 0.1 * sin)));
                self.solids.push(Solid::Face { corners: rim.collect(), colour: if is_pale { INK } else { PAPER } });
            }
        };
        let [front, side] = [1, 2].map(|step| (value.min(7 - value) - 1 + step) % 3 + 1);
        for (quarter, value) in (0..4).zip([front, side, 7 - front, 7 - side]) {
            let outwards = prop.heading + f64::from(quarter) * TAU / 4.0;
            let eye = self.scene.camera.position();
            if eye.distance_to(at.step(outwards, edge)) < eye.distance_to(at) {
                pips(value, &|x, y| at.offset(outwards, edge / 2.0, x).at_height(at.z + edge / 2.0 + y));
            }
        }
        pips(value, &|x, y| at.offset(prop.heading, x, y).at_height(at.z + edge));
        self.shadow([at, at.at_height(at.z + edge)], edge / 2.0, at.z, at.z + 2.0);
    }

    fn cutting(&mut self, prop: &Prop, cutting: &Arc<Cutting>) {
        let [width, height] = cutting.size;
        let mm =
            |at: u16, axis: usize| (f64::from(at) - f64::from(cutting.middle[axis])) / f64::from(cutting.pixels_per_mm);
        let corners = [(0, height), (width, height), (width, 0), (0, 0)]
            .map(|(x, y)| prop.local(mm(x, 0) - prop.tab_behind_mm(), -mm(y, 1), 0.0));
        self.face(corners, PAPER);
        if prop.faces(self.scene.camera.position()) {
            self.solids.push(Solid::Ink { cutting: cutting.clone(), corners });
        }
    }

    fn paper(&mut self, prop: &Prop, printed: Printed) {
        let scale = self.scene.print_scale;
        let (length, width) = printed.paper_mm();
        if prop.curl_mm == 0.0 {
            self.face(prop.rectangle(0.0, length, width, scale), PAPER);
        } else {
            let end = length / 2.0 - CREASE_MM;
            for (right, length) in [(0.0, 2.0 * CREASE_MM), (-CREASE_MM - end / 2.0, end), (CREASE_MM + end / 2.0, end)]
            {
                self.face(prop.rectangle(right, length, width, scale), PAPER);
            }
        }
        if !prop.faces(self.scene.camera.position()) {
            return;
        }
        if let Printed::Chip(kind, _) = printed
            && kind != PieceKind::Token(Face::Down)
        {
            self.face(prop.rectangle(0.0, length, width, scale), colours::of_piece(kind));
            self.face(prop.rectangle(0.0, 28.0, 28.0, scale), PAPER);
        }
        for tag in printed.tags() {
            self.solids.push(Solid::Tag { id: tag.id, corners: prop.tag_corners(tag, scale, 0.0) });
        }
        if let (Printed::CornerCard(_), Some(kit_scale)) = (printed, self.scene.kit_scale) {
            for digit in Digit::BOTH {
                let (right, up) = digit.place_mm();
                let moved = Prop { at: prop.local(0.0, up * scale, 0.0), ..*prop };
                let corners = moved.rectangle(right, SCALE_TAG_MM, SCALE_TAG_MM, scale);
                self.solids.push(Solid::Tag { id: kit_scale.tag(digit), corners });
            }
        }
    }

    fn body(&mut self, prop: &Prop, Body { height_mm, colour }: Body) {
        let unit = height_mm / 55.0;
        let at = |right: f64, up: f64, out: f64| prop.local(right * unit, up * unit, out * unit);
        let dark = colour.map(|channel| channel / 2);
        let foot = (0..16).map(|n| (f64::from(n) * TAU / 16.0).sin_cos());
        self.face(foot.map(|(sin, cos)| at(12.0 * cos, 12.0 * sin, 2.0)).collect::<Vec<_>>(), dark);
        for side in [-1.0, 1.0] {
            self.rod(at(4.0 * side, 0.0, 4.0), at(3.0 * side, 0.0, 22.0), 4.0 * unit, dark);
            self.rod(at(8.0 * side, 0.0, 38.0), at(11.0 * side, -6.0, 26.0), 3.0 * unit, colour);
        }
        self.rod(at(0.0, 0.0, 25.0), at(0.0, 0.0, 36.0), 8.0 * unit, colour);
        self.rod(at(0.0, 0.0, 48.0), at(0.0, 0.0, 49.0), 6.0 * unit, [226, 180, 146]);
        self.shadow([at(0.0, 0.0, 8.0), at(0.0, 0.0, 50.0)], 9.0 * unit, prop.at.z, prop.at.z + 4.0);
    }

    fn arm(&mut self, &Arm { hand, heading, skin, sleeve }: &Arm) {
        let at = |back: f64, side: f64, above: f64| hand.offset(heading, back, side).at_height(hand.z + above);
        for (tip, side) in [(0.0, 7.0), (8.0, 20.0), (22.0, 32.0), (42.0, 42.0)] {
            self.rod(at(tip, side, 0.0), at(80.0, side * 1.3 - 22.0, 22.0), 8.5, skin);
        }
        self.rod(at(4.0, -9.0, 0.0), at(95.0, -32.0, 14.0), 9.5, skin);
        self.rod(at(92.0, 4.0, 18.0), at(118.0, 2.0, 22.0), 36.0, skin);
        self.rod(at(125.0, 0.0, 22.0), at(220.0, 0.0, 36.0), 26.0, skin);
        let reach = hand.flat_distance_to(self.scene.out_of_view(hand, heading)).max(300.0);
        let shoulder = at(reach, 0.0, 110.0);
        self.rod(at(225.0, 0.0, 40.0), shoulder, 38.0, sleeve);
        self.shadow([at(45.0, 0.0, 0.0), shoulder], 38.0, 0.0, hand.z - 1.0);
    }
}
