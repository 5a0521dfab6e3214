//! A scene that changes over time, and how each action is acted out in it.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use anyhow::{Context, Result, bail, ensure};
use nalgebra::{Rotation3, Translation3, Vector3};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use tablesight_core::colours::Rgb;
use tablesight_core::geometry::{Camera, Spot};
use tablesight_core::table::{PieceId, PieceKind};

use crate::keyframes::Keyframes;
use crate::{ActionTimes, Arm, CameraEffects, HandAction, Prop, PropKind, Scene, Surface};

const SKINS: [Rgb; 5] = [[240, 200, 172], [222, 170, 132], [186, 132, 92], [136, 90, 60], [88, 58, 42]];
const SLEEVES: [Rgb; 6] = [[60, 80, 150], [170, 50, 56], [226, 224, 218], [38, 38, 42], [52, 110, 72], [214, 178, 70]];
const HAND_MM_PER_S: f64 = 1100.0;
const LIFT_MM: f64 = 70.0;
/// How high an empty hand travels, which clears the figures.
const CRUISE_MM: f64 = 110.0;
/// The time to grip, lift, lower or let go.
const BEAT_S: f64 = 0.15;

pub struct Animation {
    /// What no action changes.
    set: Scene,
    props: BTreeMap<PieceId, Keyframes<Option<Prop>>>,
    arms: Vec<Keyframes<Option<Arm>>>,
    camera: Keyframes<Camera>,
    look: Keyframes<CameraEffects>,
    rng: ChaCha8Rng,
}

impl Animation {
    pub fn new(scene: Scene) -> Self {
        Self {
            props: scene.props.iter().map(|prop| (prop.id, Keyframes::new(Some(*prop)))).collect(),
            arms: scene.arms.iter().map(|arm| Keyframes::new(Some(*arm))).collect(),
            camera: Keyframes::new(scene.camera.clone()),
            look: Keyframes::new(scene.look),
            rng: ChaCha8Rng::seed_from_u64(scene.look.seed),
            set: Scene { props: Vec::new(), arms: Vec::new(), ..scene },
        }
    }

    pub fn scene_at(&self, time_s: f64) -> Scene {
        Scene {
            camera: self.camera.at(time_s),
            look: self.look.at(time_s),
            props: self.props.values().filter_map(|track| track.at(time_s)).collect(),
            arms: self.arms.iter().filter_map(|track| track.at(time_s)).collect(),
            ..self.set.clone()
        }
    }

    pub fn act_out(&mut self, start_s: f64, action: HandAction) -> Result<ActionTimes> {
        let book = |card: u8| PieceId(Prop::corner_id(card).0.saturating_sub(256));
        let scene = self.scene_at(start_s);
        let without_hands = |seconds: f64| {
            let end_s = start_s + seconds;
            ActionTimes { start_s, touched_s: start_s, end_s }
        };
        Ok(match action {
            HandAction::Move(piece, to) => self.act_out(start_s, HandAction::Hover { piece, to, seconds: 0.0 })?,
            HandAction::Hover { piece, to, seconds } => self.handle(&scene, start_s, piece, |hand, prop| {
                let over = |at: Spot| Prop { at: at.at_height(prop.at.z.max(to.z) + LIFT_MM), ..prop };
                hand.carry(over(prop.at));
                if seconds > 0.0 {
                    hand.carry(over(prop.at.lerp(to, 0.5)));
                    hand.pause(seconds);
                }
                hand.carry(over(to));
                hand.carry(Prop { at: to, ..prop });
            })?,
            HandAction::Place(piece, to, heading) => self.handle(&scene, start_s, piece, |hand, prop| {
                let lifted_mm = prop.at.z.max(to.z) + LIFT_MM;
                hand.carry(Prop { at: prop.at.at_height(lifted_mm), ..prop });
                hand.carry(Prop { at: to.at_height(lifted_mm), heading, tilt: 0.0, ..prop });
                hand.carry(Prop { at: to, heading, tilt: 0.0, ..prop });
            })?,
            HandAction::Nudge(piece, at) => {
                self.handle(&scene, start_s, piece, |hand, prop| hand.carry(Prop { at, ..prop }))?
            }
            HandAction::Flip(piece, face) => self.handle(&scene, start_s, piece, |hand, prop| {
                let form = Prop::piece(piece, PieceKind::Token(face), prop.at).form;
                let on_edge = Prop { at: prop.at.at_height(prop.at.z + 10.0), tilt: FRAC_PI_2, ..prop };
                hand.carry(on_edge);
                hand.load.key(hand.time_s, Some(Prop { form, tilt: -FRAC_PI_2, ..on_edge }));
                hand.carry(Prop { form, ..prop });
            })?,
            HandAction::LayDown(piece) | HandAction::StandUp(piece) => {
                let tilt = if action == HandAction::LayDown(piece) { FRAC_PI_2 } else { 0.0 };
                self.handle(&scene, start_s, piece, |hand, prop| hand.carry(Prop { tilt, ..prop }))?
            }
            HandAction::Take(piece) => self.handle(&scene, start_s, piece, |hand, prop| {
                let lifted = prop.at.at_height(prop.at.z + LIFT_MM);
                hand.carry(Prop { at: lifted, ..prop });
                hand.carry(Prop { at: scene.out_of_view(lifted, hand.pose.heading), ..prop });
                hand.load.key(hand.time_s, None);
            })?,
            HandAction::Bring(prop) => self.bring(&scene, start_s, prop)?,
            HandAction::Cover(card) => {
                let under = self.last_of(Prop::corner_id(card))?;
                let cover = Prop::new(book(card), PropKind::Book, under.at).turned(under.heading);
                self.bring(&scene, start_s, cover)?
            }
            HandAction::Uncover(card) => self.act_out(start_s, HandAction::Take(book(card)))?,
            HandAction::MugAtEdge(heading) => {
                let middle = scene.surface.low.lerp(scene.surface.high, 0.5);
                let mut outwards = (0..1000).map(|step| middle.step(heading, f64::from(step) * 5.0));
                let edge = outwards.find(|spot| !scene.camera.sees(spot.at_height(45.0))).unwrap_or(middle);
                let id = PieceId(book(u8::MAX).0 - 1 - self.props.len() as u32);
                self.bring(&scene, start_s, Prop::new(id, PropKind::Mug, edge))?
            }
            HandAction::Rest { over, seconds } => {
                let mut hand = self.lean(&scene, start_s, over);
                hand.pause(seconds);
                self.withdraw(&scene, hand)
            }
            HandAction::Lean(over) => {
                let hand = self.lean(&scene, start_s, over);
                self.arms.push(hand.arm);
                without_hands(hand.time_s - start_s)
            }
            HandAction::Leave => {
                let leaning: Vec<_> = self.arms.extract_if(.., |arm| arm.last().is_some()).collect();
                let mut end_s = start_s;
                for mut arm in leaning {
                    let Some(pose) = *arm.last() else { continue };
                    arm.hold(start_s);
                    let hand = Hand {
                        time_s: arm.end_s(),
                        pose,
                        arm,
                        load: Keyframes::new(None),
                        start_s,
                        touched_s: start_s,
                    };
                    end_s = end_s.max(self.withdraw(&scene, hand).end_s);
                }
                without_hands(end_s - start_s)
            }
            HandAction::Bump { shift_mm, turn } => {
                self.camera.hold(start_s);
                let mut camera = self.camera.last().clone();
                let shifted = camera.camera_from_table * Translation3::from(-Vector3::from(shift_mm));
                camera.camera_from_table = Rotation3::new(Vector3::from(turn)) * shifted;
                self.camera.key(start_s + BEAT_S, camera);
                without_hands(BEAT_S)
            }
            HandAction::Light { exposure, seconds } => {
                self.look.hold(start_s);
                self.look.key(start_s + seconds, CameraEffects { exposure, ..*self.look.last() });
                without_hands(seconds)
            }
        })
    }

    /// One hand picks up some dice, and then throws others, which may be the same.
    pub fn throw(&mut self, start_s: f64, picked_up: &[PieceId], thrown: &[Prop]) -> Result<ActionTimes> {
        const ROLLING_S: f64 = 0.4;
        let scene = self.scene_at(start_s);
        let lying = picked_up.iter().map(|id| self.last_of(*id)).collect::<Result<Vec<_>>>()?;
        let first = lying.iter().chain(thrown).next().context("there are no dice to throw or to pick up")?;
        let mut hand = self.new_hand(&scene, start_s, first.at);
        for die in &lying {
            hand.reach(die.at.step(hand.pose.heading, -60.0).at_height(25.0));
            self.props.entry(die.id).and_modify(|track| track.key(hand.time_s, None));
        }
        if let Some(first) = thrown.first() {
            hand.reach(first.at.step(hand.pose.heading, 90.0).at_height(70.0));
        }
        for die in thrown {
            let track = self.props.entry(die.id).or_insert_with(|| Keyframes::new(None));
            let in_hand = hand.pose.hand.step(hand.pose.heading, 60.0).at_height(40.0);
            let PropKind::Die { colour, edge_mm, .. } = die.form else { bail!("only dice can be thrown") };
            let form = PropKind::Die { value: self.rng.random_range(1..=6), colour, edge_mm };
            track.key(hand.time_s, Some(Prop { form, at: in_hand, heading: die.heading + 4.0, ..*die }));
            track.key(hand.time_s + ROLLING_S, Some(*die));
        }
        let landed_s = hand.time_s + ROLLING_S;
        let times = self.withdraw(&scene, hand);
        Ok(ActionTimes { end_s: times.end_s.max(landed_s), ..times })
    }

    fn last_of(&self, id: PieceId) -> Result<Prop> {
        let prop = self.props.get(&id).and_then(|track| *track.last());
        prop.with_context(|| format!("piece {} is not on the virtual table", id.0))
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
        let mut arm = Keyframes::new(None);
        arm.key(start_s, Some(pose));
        Hand { arm, pose, load: Keyframes::new(None), start_s, touched_s: start_s, time_s: start_s }
    }

    /// Reaches for a prop, does `work` with it, and leaves.
    fn handle(
        &mut self,
        scene: &Scene,
        start_s: f64,
        id: PieceId,
        work: impl FnOnce(&mut Hand, Prop),
    ) -> Result<ActionTimes> {
        let prop = self.last_of(id)?;
        let mut hand = self.new_hand(scene, start_s, prop.at);
        hand.load = self.props.remove(&id).unwrap_or(hand.load);
        hand.reach(hand.grip_on(&prop));
        // Another hand may not have finished with it.
        hand.pause(BEAT_S.max(hand.load.end_s() - hand.time_s));
        hand.touched_s = hand.time_s;
        work(&mut hand, prop);
        Ok(self.let_go(scene, id, hand))
    }

    fn bring(&mut self, scene: &Scene, start_s: f64, prop: Prop) -> Result<ActionTimes> {
        ensure!(self.last_of(prop.id).is_err(), "piece {} is already on the virtual table", prop.id.0);
        let mut hand = self.new_hand(scene, start_s, prop.at);
        hand.load = self.props.remove(&prop.id).unwrap_or(hand.load);
        let over = prop.at.at_height(prop.at.z + LIFT_MM);
        hand.load.key(start_s, Some(Prop { at: hand.pose.hand.at_height(over.z), ..prop }));
        hand.carry(Prop { at: hand.pose.hand.at_height(over.z), ..prop });
        hand.carry(Prop { at: over, ..prop });
        hand.carry(prop);
        Ok(self.let_go(scene, prop.id, hand))
    }

    fn lean(&mut self, scene: &Scene, start_s: f64, over: Spot) -> Hand {
        let mut hand = self.new_hand(scene, start_s, over);
        hand.reach(over.step(hand.pose.heading, -105.0).at_height(over.z + 15.0));
        hand
    }

    fn let_go(&mut self, scene: &Scene, id: PieceId, mut hand: Hand) -> ActionTimes {
        hand.pause(BEAT_S);
        self.props.insert(id, std::mem::replace(&mut hand.load, Keyframes::new(None)));
        self.withdraw(scene, hand)
    }

    fn withdraw(&mut self, scene: &Scene, mut hand: Hand) -> ActionTimes {
        let from = hand.pose.hand;
        hand.reach(scene.out_of_view(from.at_height(from.z.max(CRUISE_MM)), hand.pose.heading));
        hand.arm.key(hand.time_s, None);
        self.arms.push(hand.arm);
        ActionTimes { start_s: hand.start_s, touched_s: hand.touched_s, end_s: hand.time_s }
    }
}

/// One arm part-way through an action, and the prop that it handles.
struct Hand {
    arm: Keyframes<Option<Arm>>,
    load: Keyframes<Option<Prop>>,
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

    fn carry(&mut self, to: Prop) {
        self.reach(self.grip_on(&to));
        self.load.key(self.time_s, Some(to));
    }

    /// A figure is held by the shoulders and anything else by its edge, which leaves a tag showing.
    fn grip_on(&self, prop: &Prop) -> Spot {
        let (aside, up) = prop.body.map_or((31.0, 4.0), |body| (12.0, body.height_mm * 0.6));
        prop.at.step(self.pose.heading, aside).at_height(prop.at.z + up)
    }
}
