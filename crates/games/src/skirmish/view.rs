//! What a skirmish shows: pieces, reach, risks and sight lines.

use tablesight_core::geometry::Spot;
use tablesight_core::geometry::board::Snap;
use tablesight_core::table::Piece;

use super::action::{Action, Reason};
use super::routes::FALL;
use super::situation::{SPEED, Situation};
use super::state::{Fact, Skirmish, Stage, snap};
use super::strike::{Ban, Strike, StrikeCause};
use super::unit::Stance;
use super::variant_rules::VariantRules;
use crate::{
    ActionAdvice, Advice, Awaiting, Badge, DiceView, Die, GameView, HeroAdvice, Icon, Mark, Moment, Note, Odds,
    OddsQuery, PieceView, Presentation, Problem, Refusal, Role, SeatView, Shape, Threat, Tone, board_marks, percent,
};

/// A ring this much of a cell across, with the overlay's margin, stays within the cell.
const RING_SHARE: f64 = 0.2;

impl<V: VariantRules> Presentation for Skirmish<V> {
    fn awaiting(&self) -> Awaiting<Action> {
        self.situation().awaited()
    }

    fn explain(&self, reason: &Reason) -> Refusal {
        Refusal(self.reason_words(reason))
    }

    fn describe(&self, fact: &Fact) -> Note {
        self.note(fact)
    }

    fn moment(&self, fact: &Fact) -> Option<Moment> {
        self.moment_of(fact)
    }

    fn view(&self) -> GameView {
        self.situation().view()
    }

    fn advice(&self) -> Advice {
        self.situation().advice()
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        self.situation().threats(spot)
    }

    fn odds(query: OddsQuery) -> Result<Odds, Problem> {
        V::odds(query)
    }
}

impl<V: VariantRules> Situation<'_, V> {
    fn view(&self) -> GameView {
        let turn = if let Stage::Phase { seat, .. } | Stage::Choosing(seat) = self.stage { Some(seat) } else { None };
        let turn_label = match (turn, &self.stage) {
            (Some(seat), _) => format!("{}'s turn", self.player(seat)),
            (_, Stage::Over(_)) => "Game over".into(),
            _ => "Initiative".into(),
        };
        let active = self.active();
        let mut marks = self.board_marks();
        match (self.strikes.last(), active) {
            (Some(strike), _) => marks.extend(self.strike_marks(strike)),
            (None, Some(stance)) => marks.extend(self.choice_marks(stance)),
            _ => {}
        }
        let dice = self.dice.iter().flat_map(|dice| {
            dice.throws.iter().cloned().map(|(label, seat, faces)| DiceView {
                label,
                seat,
                die: if dice.for_initiative { Die::Numbered(20) } else { V::die() },
                faces,
                highlight: None,
            })
        });
        let is_starting = self.strikes.is_empty() && self.turn.as_ref().is_some_and(|turn| !turn.has_begun());
        let prompt = match active.filter(|stance| is_starting && self.strikes_from(*stance).is_empty()) {
            Some(stance) if turn.is_some() => {
                format!("Move {}. Nobody can be attacked from here.", self.name(stance.unit))
            }
            _ => self.prompt(),
        };
        GameView {
            last_round: None,
            roster: None,
            secret: None,
            title: V::TITLE.into(),
            prompt,
            round: self.round,
            turn,
            turn_label,
            active: active.map(|stance| self.piece_id(stance.unit)),
            seats: (0..2).map(|seat| self.seat_view(seat)).collect(),
            pieces: self.standing().map(|stance| self.piece_view(stance)).collect(),
            marks,
            dice: dice.collect(),
            dice_result: self.dice.as_ref().map(|dice| dice.text.clone()),
        }
    }

    fn seat_view(&self, seat: usize) -> SeatView {
        let mut badges = vec![Badge::new(Icon::Heart, format!("{} standing", self.side(seat).count()))];
        let left = V::ending(&self.config.house).quiet_rounds.saturating_sub(self.quiet_rounds);
        if self.quiet_rounds > 0 && (1..=3).contains(&left) {
            badges.push(Badge::new(Icon::Next, format!("{left} to go, if rounds stay quiet")));
        }
        SeatView { name: self.player(seat).into(), score: self.score(seat), badges }
    }

    fn board_marks(&self) -> Vec<Mark> {
        board_marks(&self.map().placed, |a, b| self.map().open_doors.contains(&(a, b)))
    }

    fn piece_view(&self, stance: Stance) -> PieceView {
        let unit = self.unit(stance.unit);
        let status = self.status[stance.unit];
        let cell_mm = self.map().board().cell_mm;
        let mut badges = Vec::new();
        if unit.card.hit_points > 1 {
            badges.push(Badge::new(Icon::Heart, format!("{} Hit Points", status.hit_points)));
        }
        if status.force > 0 {
            badges.push(Badge::new(Icon::Star, format!("{} Force", status.force)));
        }
        let radius_mm = cell_mm * (RING_SHARE + if unit.card.large { 0.5 } else { 0.0 });
        let is_in_turn = matches!(self.stage, Stage::Phase { seat, .. } if seat == unit.seat);
        PieceView {
            detail: V::detail(&unit.card),
            seat: Some(unit.seat),
            badges,
            actions: is_in_turn.then_some((u8::from(!status.activated), 1)),
            cells: vec![self.cell_name(stance.cell)],
            ..PieceView::new(self.piece(stance), self.name(stance.unit), Role::Hero, radius_mm)
        }
    }

    pub fn strike_marks(&self, strike: &Strike) -> Vec<Mark> {
        let target = self.foot(strike.target);
        if strike.cause == StrikeCause::Fall {
            return Vec::new();
        }
        let helpers = strike.helpers.iter().filter_map(|helper| self.stance(*helper));
        let mut marks: Vec<_> =
            helpers.map(|helper| Mark::new(Shape::Line(self.foot(helper), target), Tone::Hint, "")).collect();
        let (tone, cover) = if strike.shot.cover { (Tone::Attention, " in cover") } else { (Tone::Good, "") };
        let label = format!("{}{cover}", percent(V::strike_odds(self, strike).chance));
        marks.push(Mark::new(Shape::Line(self.foot(strike.attacker), target), tone, label));
        marks
    }

    /// Where a move would be dangerous, and every enemy in sight.
    fn choice_marks(&self, from: Stance) -> Vec<Mark> {
        let routes = self.routes(from);
        let mut marks = Vec::new();
        for (risks, label) in [(!FALL, "Free attack on the way"), (FALL, "A long drop")] {
            let mut risky = routes.all.iter().copied().filter(|route| route.risks & risks != 0).peekable();
            if risky.peek().is_some() {
                marks.push(Mark::new(Shape::Region(self.region(from.unit, risky)), Tone::Doubt, label));
            }
        }
        for (enemy, shot) in self.shots(from).into_iter().filter(|_| self.may_attack(from.unit)) {
            let Some(target) = self.stance(enemy) else { continue };
            match shot {
                Ok(shot) => marks.extend(self.strike_marks(&Strike::new(StrikeCause::Action, from, target, shot))),
                Err(Ban::Covered) => {
                    marks.push(Mark::new(
                        Shape::Line(self.foot(from), self.foot(target)),
                        Tone::Quiet,
                        "Cover, not nearest",
                    ));
                }
                Err(_) => {}
            }
        }
        marks
    }

    fn advice(&self) -> Advice {
        let mut advice = Advice { marks: self.board_marks(), ..Advice::default() };
        for stance in self.standing() {
            let piece = self.piece_id(stance.unit);
            let routes = self.routes(stance);
            let mut actions = Vec::new();
            if !routes.all.is_empty() {
                actions.push(ActionAdvice::of_move());
            }
            actions.extend(self.strikes_left(stance).iter().map(|strike| self.attack_advice(strike)));
            let reach = self.region(stance.unit, routes.all.iter().copied().filter(|route| route.cost <= SPEED));
            let marks = [vec![Mark::new(Shape::Region(reach), Tone::Hint, "")], self.choice_marks(stance)].concat();
            advice.heroes.push(HeroAdvice { piece, actions, near_misses: Vec::new() });
            advice.focus_marks.push((piece, marks));
            advice.pieces.push(self.piece_view(stance));
        }
        for piece in self.surveyed.iter().filter(|piece| piece.figure().is_some()) {
            self.add_measured(&mut advice, piece);
        }
        advice.pieces.sort_by_key(|view| view.piece.id);
        advice
    }

    fn attack_advice(&self, strike: &Strike) -> ActionAdvice {
        let (name, icon) = if strike.shot.adjacent { ("melee", Icon::Melee) } else { ("ranged", Icon::Ranged) };
        ActionAdvice {
            name,
            label: self.attack_words(strike),
            icon,
            target: Some(self.piece_id(strike.target.unit)),
            odds: Some(V::strike_odds(self, strike).chance),
            too_close_to_call: false,
        }
    }

    /// Shows a figure as it was measured, with its cell even if it is in neither squad.
    fn add_measured(&self, advice: &mut Advice, piece: &Piece) {
        let unit = self.unit_of(piece.id);
        let cells = match snap(&self.map().placed, piece, unit.is_some_and(|unit| self.unit(unit).card.large)) {
            Snap::In(cell) => vec![cell],
            Snap::Between(cells) => cells,
            Snap::Off => Vec::new(),
        };
        let cells = cells.into_iter().map(|cell| self.cell_name(cell)).collect();
        match advice.pieces.iter_mut().find(|view| view.piece.id == piece.id) {
            Some(view) => {
                view.piece = piece.clone();
                view.cells = cells;
            }
            None => {
                let name = unit.map_or(format!("Figure {}", piece.id.0), |unit| self.name(unit).into());
                let view = PieceView::new(piece.clone(), name, Role::Spare, self.map().board().cell_mm * RING_SHARE);
                advice.pieces.push(PieceView { in_play: false, cells, ..view });
            }
        }
    }

    fn threats(&self, spot: Spot) -> Vec<Threat> {
        let active = self.active();
        let Some(Stance { unit, .. }) = active.or_else(|| self.side(self.decider()?).next()) else { return Vec::new() };
        let piece = Piece { at: spot, ..self.piece(Stance { unit, cell: 0 }) };
        let Some(cell) = snap(&self.map().placed, &piece, self.unit(unit).card.large).likeliest() else {
            return Vec::new();
        };
        let target = Stance { unit, cell };
        let threat = |enemy: Stance| {
            let moves =
                self.routes_within(enemy, &[SPEED]).all.into_iter().map(|route| Stance { cell: route.to, ..enemy });
            let mut places = [enemy].into_iter().chain(moves).filter(|from| from.cell != cell);
            let strike = places
                .find_map(|from| Some(Strike::new(StrikeCause::Action, from, target, self.aim(from, target).ok()?)))?;
            let how = if strike.attacker == enemy { "attack" } else { "move and attack" };
            let name = self.name(enemy.unit);
            let chance = percent(V::strike_odds(self, &strike).chance);
            let text = format!("{name} could {how} {} on {}: {chance}.", self.name(unit), self.cell_name(cell));
            Some(Threat { piece: self.piece_id(enemy.unit), text })
        };
        self.enemies(unit).filter_map(threat).collect()
    }
}
