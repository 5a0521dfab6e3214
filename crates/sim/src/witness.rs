//! The true table, followed from one scene to the next without looking at all of it each time.

use std::collections::BTreeMap;

use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::{PieceId, Table};

use crate::{Prop, Scene};

/// From the middle of a card to a tag on one that it touches.
const FLAT_REACH_MM: f64 = 150.0;
/// A thing hides the table no further from its foot than this many times its height.
const LEAN: f64 = 2.0;

/// For one film, seen from above while no arm is in view.
#[derive(Clone, Default)]
pub struct Witness {
    camera: Option<Camera>,
    /// Each prop as last seen, and whether it showed a tag.
    props: BTreeMap<PieceId, (Prop, bool)>,
}

impl Witness {
    /// The same as [`Scene::table`].
    pub fn table(&mut self, scene: &Scene) -> Table {
        if self.camera.replace(scene.camera.clone()).as_ref() != Some(&scene.camera) {
            self.props.clear();
        }
        let mut before = std::mem::take(&mut self.props);
        let mut changes: Vec<Spot> = Vec::new();
        for prop in &scene.props {
            let was = before.remove(&prop.id);
            if was.is_none_or(|(was, _)| was != *prop) {
                changes.extend(was.map(|(was, _)| was.at).into_iter().chain([prop.at]));
            }
            self.props.insert(prop.id, (*prop, was.is_some_and(|(_, showed)| showed)));
        }
        changes.extend(before.values().map(|(gone, _)| gone.at));

        let tops = scene.props.iter().map(|prop| prop.at.z + prop.body.map_or(0.0, |body| body.height_mm));
        let tallest_mm = tops.chain(scene.scenery.iter().map(|scenery| scenery.height_mm)).fold(0.0, f64::max);
        let reach_mm = FLAT_REACH_MM + LEAN * tallest_mm;
        let is_within = |mm: f64, at: Spot| changes.iter().any(|change| change.flat_distance_to(at) <= mm);
        let mut nearby = scene.clone();
        nearby.props.retain(|prop| is_within(2.0 * reach_mm, prop.at));
        nearby.scenery.retain(|scenery| {
            let (low, high) = scenery.outline.bounds();
            is_within(2.0 * reach_mm + low.flat_distance_to(high) / 2.0, low.lerp(high, 0.5))
        });
        let visible = nearby.visible_tags();
        for (prop, shows) in self.props.values_mut().filter(|(prop, _)| is_within(reach_mm, prop.at)) {
            *shows = visible.iter().any(|tag| tag.prop == prop.id);
        }
        scene.table_showing(|prop| self.props[&prop].1)
    }
}

#[cfg(test)]
mod tests {
    use tablesight_core::table::{Face, PieceKind};

    use super::*;

    #[test]
    fn a_token_is_hidden_by_a_figure_put_on_it_and_shows_again_when_that_leaves() {
        let at = Spot::on_table;
        let mut scene = Scene::bare(&[at(0.0, 0.0), at(1500.0, 0.0), at(1500.0, 800.0), at(0.0, 800.0)], (1920, 1080));
        let token = |id, x| Prop::piece(PieceId(id), PieceKind::Token(Face::Down), at(x, 400.0));
        scene.props.extend([token(100, 200.0), token(101, 1300.0)]);
        let mut witness = Witness::default();
        for (figure_x, hidden) in [(Some(700.0), 0), (Some(200.0), 1), (Some(1300.0), 1), (None, 0)] {
            scene.props.retain(|prop| prop.body.is_none());
            scene.props.extend(figure_x.map(|x| Prop::figure(1, at(x, 400.0))));
            let table = witness.table(&scene);
            assert_eq!(table, scene.table());
            assert_eq!(table.pieces.iter().filter(|piece| !piece.seen).count(), hidden);
        }
    }
}
