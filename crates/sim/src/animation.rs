//! A scene that changes over time, and how each gesture is acted out in it.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use anyhow::{Context, Result, ensure};
use nalgebra::{Rotation3, Translation3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use tablesight_core::colours::Rgb;
use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::{PieceId, PieceKind};

use crate::track::Track;
use crate::{Arm, Form, Gesture, Look, Moments, Scene, Surface, Thing};

const SKINS: [Rgb; 5] = [[240, 200, 172], [222, 170, 132], [186, 132, 92], [136, 90, 60], [88, 58, 42]];
const SLEEVES: [Rgb; 6] = [[60, 80, 150], [170, 50, 56], [226, 224, 218], [38, 38, 42], [52, 110, 72], [214, 178, 70]];
const HAND_MM_PER_S: f64 = 1100.0;
const LIFT_MM: f64 = 70.0;
/// How high an empty hand travels, which clears the figures.
const CRUISE_MM: f64 = 110.0;
/// The time to grip, lift, lower or let go.
const BEAT_S: f64 = 0.15;

pub struct Animation {
    /// What no gesture changes.
    set: Scene,
    things: BTreeMap<PieceId, Track<Option<Thing>>>,
    arms: Vec<Track<Option<Arm>>>,
    camera: Track<Camera>,
    look: Track<Look>,
    rng: ChaCha8Rng,
}

impl Animation {
    pub fn new(scene: Scene) -> Self {
        Self {
            things: scene.things.iter().map(|thing| (thing.id, Track::new(Some(*thing)))).collect(),
            arms: scene.arms.iter().map(|arm| Track::new(Some(*arm))).collect(),
            camera: Track::new(scene.camera.clone()),
            look: Track::new(scene.look),
            rng: ChaCha8Rng::seed_from_u64(scene.look.seed),
            set: Scene { things: Vec::new(), arms: Vec::new(), ..scene },
        }
    }

    pub fn scene_at(&self, time_s: f64) -> Scene {
        Scene {
            camera: self.camera.at(time_s),
            look: self.look.at(time_s),
            things: self.things.values().filter_map(|track| track.at(time_s)).collect(),
            arms: self.arms.iter().filter_map(|track| track.at(time_s)).collect(),
            ..self.set.clone()
        }
    }

    pub fn act_out(&mut self, start_s: f64, gesture: Gesture) -> Result<Moments> {
        let book = |card: u8| PieceId(Thing::corner_id(card).0.saturating_sub(256));
        let scene = self.scene_at(start_s);
        let without_hands = |seconds: f64| {
            let end_s = start_s + seconds;
            Moments { start_s, touched_s: start_s, released_s: end_s, end_s }
        };
        Ok(match gesture {
            Gesture::Move(piece, to) => self.act_out(start_s, Gesture::Hover { piece, to, seconds: 0.0 })?,
            Gesture::Hover { piece, to, seconds } => self.handle(&scene, start_s, piece, |hand, thing| {
                let over = |at: Spot| Thing { at: at.at_height(thing.at.z.max(to.z) + LIFT_MM), ..thing };
                hand.carry(over(thing.at));
                if seconds > 0.0 {
                    hand.carry(over(thing.at.lerp(to, 0.5)));
                    hand.pause(seconds);
                }
                hand.carry(over(to));
                hand.carry(Thing { at: to, ..thing });
            })?,
            Gesture::Nudge(piece, at) => {
                self.handle(&scene, start_s, piece, |hand, thing| hand.carry(Thing { at, ..thing }))?
            }
            Gesture::Flip(piece, face) => self.handle(&scene, start_s, piece, |hand, thing| {
                let form = Thing::piece(piece, PieceKind::Token(face), thing.at).form;
                let on_edge = Thing { at: thing.at.at_height(thing.at.z + 10.0), tilt: FRAC_PI_2, ..thing };
                hand.carry(on_edge);
                hand.load.key(hand.time_s, Some(Thing { form, tilt: -FRAC_PI_2, ..on_edge }));
                hand.carry(Thing { form, ..thing });
            })?,
            Gesture::LayDown(piece) | Gesture::StandUp(piece) => {
                let tilt = if gesture == Gesture::LayDown(piece) { FRAC_PI_2 } else { 0.0 };
                self.handle(&scene, start_s, piece, |hand, thing| hand.carry(Thing { tilt, ..thing }))?
            }
            Gesture::Take(piece) => self.handle(&scene, start_s, piece, |hand, thing| {
                let lifted = thing.at.at_height(thing.at.z + LIFT_MM);
                hand.carry(Thing { at: lifted, ..thing });
                hand.carry(Thing { at: scene.out_of_view(lifted, hand.pose.heading), ..thing });
                hand.load.key(hand.time_s, None);
            })?,
            Gesture::Bring(thing) => self.bring(&scene, start_s, thing)?,
            Gesture::Cover(card) => {
                let under = self.last_of(Thing::corner_id(card))?;
                let cover = Thing::new(book(card), Form::Book, under.at).turned(under.heading);
                self.bring(&scene, start_s, cover)?
            }
            Gesture::Uncover(card) => self.act_out(start_s, Gesture::Take(book(card)))?,
            Gesture::MugAtEdge(heading) => {
                let middle = scene.surface.low.lerp(scene.surface.high, 0.5);
                let mut outwards = (0..1000).map(|step| middle.step(heading, f64::from(step) * 5.0));
                let edge = outwards.find(|spot| !scene.camera.sees(spot.at_height(45.0))).unwrap_or(middle);
                let id = PieceId(book(u8::MAX).0 - 1 - self.things.len() as u32);
                self.bring(&scene, start_s, Thing::new(id, Form::Mug, edge))?
            }
            Gesture::Rest { over, seconds } => {
                let mut hand = self.lean(&scene, start_s, over);
                hand.pause(seconds);
                self.withdraw(&scene, hand)
            }
            Gesture::Lean(over) => {
                let hand = self.lean(&scene, start_s, over);
                self.arms.push(hand.arm);
                without_hands(hand.time_s - start_s)
            }
            Gesture::Leave => {
                let leaning: Vec<_> = self.arms.extract_if(.., |arm| arm.last().is_some()).collect();
                let mut end_s = start_s;
                for mut arm in leaning {
                    let Some(pose) = *arm.last() else { continue };
                    arm.hold(start_s);
                    let hand =
                        Hand { time_s: arm.end_s(), pose, arm, load: Track::new(None), start_s, touched_s: start_s };
                    end_s = end_s.max(self.withdraw(&scene, hand).end_s);
                }
                Moments { released_s: start_s, ..without_hands(end_s - start_s) }
            }
            Gesture::Bump { shift_mm, turn } => {
                self.camera.hold(start_s);
                let mut camera = self.camera.last().clone();
                let shifted = camera.camera_from_table * Translation3::from(-Vector3::from(shift_mm));
                camera.camera_from_table = Rotation3::new(Vector3::from(turn)) * shifted;
                self.camera.key(start_s + BEAT_S, camera);
                without_hands(BEAT_S)
            }
            Gesture::Light { exposure, seconds } => {
                self.look.hold(start_s);
                self.look.key(start_s + seconds, Look { exposure, ..*self.look.last() });
                without_hands(seconds)
            }
        })
    }

    fn last_of(&self, id: PieceId) -> Result<Thing> {
        let thing = self.things.get(&id).and_then(|track| *track.last());
        thing.with_context(|| format!("piece {} is not on the virtual table", id.0))
    }

    /// A hand outside the picture, on the side of the table nearest to `target`.
    fn new_hand(&mut self, scene: &Scene, start_s: f64, target: Spot) -> Hand {
        let Surface { low, high, .. } = scene.surface;
        let sides = [
            (high.x - target.x, 0.0),
            (high.y - target.y, FRAC_PI_2),
            (target.x - low.x, PI),
            (target.y - low.y, -FRAC_PI_2),
        ];
        let nearest = sides.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let heading = nearest.1 + self.rng.random_range(-0.4..0.4);
        let pose = Arm {
            hand: scene.out_of_view(target.at_height(target.z + CRUISE_MM), heading),
            heading,
            skin: SKINS[self.rng.random_range(0..SKINS.len())],
            sleeve: SLEEVES[self.rng.random_range(0..SLEEVES.len())],
        };
        let mut arm = Track::new(None);
        arm.key(start_s, Some(pose));
        Hand { arm, pose, load: Track::new(None), start_s, touched_s: start_s, time_s: start_s }
    }

    /// Reaches for a thing, does `work` with it, and leaves.
    fn handle(
        &mut self,
        scene: &Scene,
        start_s: f64,
        id: PieceId,
        work: impl FnOnce(&mut Hand, Thing),
    ) -> Result<Moments> {
        let thing = self.last_of(id)?;
        let mut hand = self.new_hand(scene, start_s, thing.at);
        hand.load = self.things.remove(&id).unwrap_or(hand.load);
        hand.reach(hand.grip_on(&thing));
        // Another hand may not have finished with it.
        hand.pause(BEAT_S.max(hand.load.end_s() - hand.time_s));
        hand.touched_s = hand.time_s;
        work(&mut hand, thing);
        Ok(self.let_go(scene, id, hand))
    }

    fn bring(&mut self, scene: &Scene, start_s: f64, thing: Thing) -> Result<Moments> {
        ensure!(self.last_of(thing.id).is_err(), "piece {} is already on the virtual table", thing.id.0);
        let mut hand = self.new_hand(scene, start_s, thing.at);
        hand.load = self.things.remove(&thing.id).unwrap_or(hand.load);
        let over = thing.at.at_height(thing.at.z + LIFT_MM);
        hand.load.key(start_s, Some(Thing { at: hand.pose.hand.at_height(over.z), ..thing }));
        hand.carry(Thing { at: hand.pose.hand.at_height(over.z), ..thing });
        hand.carry(Thing { at: over, ..thing });
        hand.carry(thing);
        Ok(self.let_go(scene, thing.id, hand))
    }

    fn lean(&mut self, scene: &Scene, start_s: f64, over: Spot) -> Hand {
        let mut hand = self.new_hand(scene, start_s, over);
        hand.reach(over.step(hand.pose.heading, -105.0).at_height(over.z + 15.0));
        hand
    }

    fn let_go(&mut self, scene: &Scene, id: PieceId, mut hand: Hand) -> Moments {
        hand.pause(BEAT_S);
        self.things.insert(id, std::mem::replace(&mut hand.load, Track::new(None)));
        self.withdraw(scene, hand)
    }

    fn withdraw(&mut self, scene: &Scene, mut hand: Hand) -> Moments {
        let released_s = hand.time_s;
        let from = hand.pose.hand;
        hand.reach(scene.out_of_view(from.at_height(from.z.max(CRUISE_MM)), hand.pose.heading));
        hand.arm.key(hand.time_s, None);
        self.arms.push(hand.arm);
        Moments { start_s: hand.start_s, touched_s: hand.touched_s, released_s, end_s: hand.time_s }
    }
}

/// One arm part-way through a gesture, and the thing that it handles.
struct Hand {
    arm: Track<Option<Arm>>,
    load: Track<Option<Thing>>,
    pose: Arm,
    start_s: f64,
    touched_s: f64,
    time_s: f64,
}

impl Hand {
    fn reach(&mut self, to: Spot) {
        self.time_s += BEAT_S + self.pose.hand.distance_to(to) / HAND_MM_PER_S;
        self.pose.hand = to;
        self.arm.key(self.time_s, Some(self.pose));
    }

    fn pause(&mut self, seconds: f64) {
        self.time_s += seconds;
        self.arm.hold(self.time_s);
        self.load.hold(self.time_s);
    }

    fn carry(&mut self, to: Thing) {
        self.reach(self.grip_on(&to));
        self.load.key(self.time_s, Some(to));
    }

    /// A figure is held by the shoulders and anything else by its edge, which leaves a tag showing.
    fn grip_on(&self, thing: &Thing) -> Spot {
        let (aside, up) = thing.body.map_or((31.0, 4.0), |body| (12.0, body.height_mm * 0.6));
        thing.at.step(self.pose.heading, aside).at_height(thing.at.z + up)
    }
}
