//! What the players see.

use tablesight_core::table::{Piece, PieceId};
use tablesight_core::text::{capitalised, counted};

use super::config::{FACES, dice_words};
use super::odds::Need;
use super::pending::Pending;
use super::state::{Chip, ChipLocation, GalacticHeroes, Hero};
use super::trial::Trial;
use crate::{
    Badge, DiceView, Die, GameView, Icon, Mark, PieceView, Request, Role, Seat, SeatView, Shape, Task, Throw, Tone,
};

/// Players are warned this many rounds before a quiet game ends.
const WARNING_ROUNDS: u32 = 3;

pub fn view(game: &GalacticHeroes) -> GameView {
    let (prompt, marks) = match (&game.outcome, game.pending.last()) {
        (Some(outcome), _) => (outcome.text.clone(), Vec::new()),
        (None, Some(step)) => (step_prompt(game, step), step_marks(game, step)),
        (None, None) => (turn_prompt(game), enemy_target_marks(game)),
    };
    let rolling = game.trial().filter(|trial| trial.is_rolled());
    let trial = rolling.or(game.last_trial.as_ref()).filter(|trial| trial.is_rolled());
    GameView {
        title: title(game),
        prompt: capitalised(&prompt),
        round: game.round,
        last_round: game.last_round,
        roster: None,
        secret: None,
        turn: game.seat_in_turn(),
        turn_label: if game.outcome.is_some() { "Game over".into() } else { game.turn_words(game.turn) },
        active: acting(game).map(Hero::id),
        seats: (0..game.config.players.len()).map(|seat| seat_view(game, seat)).collect(),
        pieces: piece_views(game),
        marks,
        dice: trial.map_or_else(|| roll_off_views(game), |trial| dice_views(game, trial)),
        dice_result: trial
            .filter(|_| rolling.is_none())
            .filter(|trial| trial.reroller().is_none() && trial.rerolling.is_none())
            .map(|trial| game.explanation(trial, trial.ending())),
    }
}

fn title(game: &GalacticHeroes) -> String {
    let options = game.config.options;
    let scenarios = [
        (options.starter, "Starter"),
        (options.co_op, "Together"),
        (options.prison_break, "Prison Break"),
        (options.sabotage, "Sabotage"),
        (options.breakout, "Breakout"),
        (options.loot, "Loot"),
    ];
    let played: Vec<_> = scenarios.iter().filter(|(on, _)| *on).map(|(_, title)| *title).collect();
    if played.is_empty() { "Galactic Heroes".into() } else { format!("Galactic Heroes: {}", played.join(", ")) }
}

fn acting(game: &GalacticHeroes) -> Option<&Hero> {
    game.hero(game.ordered.or(game.active)?).filter(|hero| game.actions_of(hero) > 0 || !game.pending.is_empty())
}

fn turn_prompt(game: &GalacticHeroes) -> String {
    let seat = game.seat_in_turn().unwrap_or_default();
    let ready: Vec<_> = game.squad(seat).filter(|hero| hero.actions > 0).collect();
    let prompt = match (acting(game), &ready[..]) {
        (Some(hero), _) if game.ordered.is_some() => format!("{} has an extra action.", hero.card.name),
        (Some(hero), _) | (None, &[hero]) => {
            format!("{} has {} left.", hero.card.name, counted(hero.actions, "action"))
        }
        (None, []) => format!("{}, use a free action or end your turn.", game.player(seat)),
        (None, _) => format!("{}, move a hero or choose an action.", game.player(seat)),
    };
    match game.quiet_rounds_left() + 1 {
        rounds if rounds <= WARNING_ROUNDS => {
            format!("{prompt} The game ends in {} unless a token is turned or won.", counted(rounds, "round"))
        }
        _ if game.last_round == Some(game.round) => {
            format!("{prompt} Last round: {} to win!", counted(game.tokens_left(), "token"))
        }
        _ => prompt,
    }
}

fn step_prompt(game: &GalacticHeroes, step: &Pending) -> String {
    match (step, game.request_of(step)) {
        (_, Request::Roll(roll)) => game.roll_for(Some(step), roll).why,
        (_, Request::Chore(task)) => game.chore_words(&task),
        (Pending::Flip { hero, .. }, _) => format!("{} may turn the token over.", game.name(*hero)),
        (Pending::Scan { scout, token }, _) if token.is_one_sided() => format!("{} scans.", game.name(*scout)),
        (Pending::Scan { scout, .. }, _) => {
            format!("{} scans. Peek at the token, then put it back face down.", game.name(*scout))
        }
        (Pending::Spoils { victim, .. }, _) => format!("{} is stunned. What do you ask for?", game.name(*victim)),
        (Pending::Leave(hero), _) => format!("Does {} leave the table for good?", game.name(*hero)),
        (Pending::Trial(trial), _) => {
            let roller = trial.reroller().map_or(trial.actor(), |side| trial.sides[side].piece);
            format!("{} may reroll one die.", game.name(roller))
        }
        _ => "The enemies are acting.".into(),
    }
}

/// A line from each enemy to the hero that it would go for, bold if it could shoot without moving.
fn enemy_target_marks(game: &GalacticHeroes) -> Vec<Mark> {
    let lines = game.enemies.iter().flat_map(|enemy| {
        game.nearest_heroes(enemy).into_iter().map(move |hero| {
            let in_range = game.range(enemy, &hero.piece).reach(game.stick_mm).within;
            Mark::new(Shape::Line(enemy.at, hero.piece.at), if in_range { Tone::Danger } else { Tone::Quiet }, "")
        })
    });
    lines.collect()
}

fn step_marks(game: &GalacticHeroes, step: &Pending) -> Vec<Mark> {
    let at = |id: &PieceId| game.piece(*id).map(|piece| piece.at);
    let ring = |id: &PieceId| {
        let shape = |piece: &Piece| Shape::Ring { centre: piece.at, radius_mm: 2.0 * game.radius(piece) };
        game.piece(*id).map(|piece| Mark::new(shape(piece), Tone::Attention, ""))
    };
    let line = |from, to, tone| Some(Mark::new(Shape::Line(from?, to?), tone, ""));
    let mut marks: Vec<Mark> = match step {
        Pending::Flip { tokens, .. } => tokens.iter().filter_map(ring).collect(),
        Pending::Scan { token: id, .. } | Pending::Spoils { victim: id, .. } | Pending::Leave(id) => {
            ring(id).into_iter().collect()
        }
        Pending::RollOff { enemy, among } => {
            among.iter().filter_map(|hero| line(at(enemy), at(hero), Tone::Doubt)).collect()
        }
        Pending::Trial(trial) => {
            let tone = if game.enemy(trial.actor()).is_some() { Tone::Danger } else { Tone::Attention };
            line(at(&trial.actor()), at(&trial.target), tone).into_iter().chain(ring(&trial.target)).collect()
        }
        Pending::Walk { enemy, target, attacks } => {
            let arrow = at(&enemy.id).map(|from| Mark::new(Shape::Arrow(vec![from, enemy.at]), Tone::Danger, ""));
            arrow.into_iter().chain(line(Some(enemy.at).filter(|_| *attacks), at(target), Tone::Danger)).collect()
        }
        _ => Vec::new(),
    };
    if let Request::Chore(task) = game.request_of(step) {
        marks.extend(task.pieces().first().map(|piece| {
            let label = if task.pieces().len() == 1 { capitalised(&game.name(piece.id)) } else { String::new() };
            let shape = match task {
                Task::Put { within_mm, .. } => Shape::Ghost { at: piece.at, radius_mm: within_mm.min(45.0) },
                Task::Remove(_) => Shape::Cross(piece.at),
            };
            Mark::new(shape, Tone::Attention, label)
        }));
    }
    marks
}

fn dice_views(game: &GalacticHeroes, trial: &Trial) -> Vec<DiceView> {
    let deciding = match trial.need() {
        Need::Beat(_) => {
            trial.hand(0).deciding_faces(trial.hand(1)).map_or([0, 0], |(own, other)| [own.into(), other.into()])
        }
        _ => [trial.sides[0].faces.iter().copied().max().unwrap_or_default(), 0],
    };
    let views = trial.sides.iter().zip(deciding).enumerate().map(|(index, (side, deciding))| DiceView {
        label: capitalised(&game.name(side.piece)),
        seat: game.seat_of(side.piece),
        die: Die::Numbered(trial.need().sides().into()),
        faces: side.faces.clone(),
        highlight: match (trial.rerolling, trial.reroller()) {
            (Some((side, die)), _) => (side == index).then_some(die),
            (None, Some(side)) => trial.advised_reroll(side).filter(|_| side == index),
            (None, None) => side.faces.iter().rposition(|face| *face == deciding),
        },
    });
    views.collect()
}

fn roll_off_views(game: &GalacticHeroes) -> Vec<DiceView> {
    let Some((step, faces)) = &game.last_roll_off else { return Vec::new() };
    let Request::Roll(request) = game.request_of(step) else { return Vec::new() };
    let roll = game.roll_for(Some(step), request);
    let view = |(Throw { label, seat, die, .. }, faces)| DiceView { label, seat, die, faces, highlight: None };
    roll.throws.into_iter().zip(faces.iter().cloned()).map(view).collect()
}

fn seat_view(game: &GalacticHeroes, seat: Seat) -> SeatView {
    let won =
        |wanted: &dyn Fn(&Chip) -> bool| game.chips_at(ChipLocation::Won(seat)).filter(|chip| wanted(chip)).count();
    let tokens = FACES.map(|face| (Icon::Token(face), won(&|chip| chip.is(face)) as i32));
    let counts = tokens.into_iter().chain([(Icon::Loot, won(&Chip::is_loot) as i32), (Icon::Star, game.bonuses[seat])]);
    let badges = counts.filter(|(_, count)| *count != 0).map(|(icon, count)| Badge::new(icon, count.to_string()));
    SeatView { name: game.player(seat), score: game.score(seat), badges: badges.collect() }
}

pub fn piece_views(game: &GalacticHeroes) -> Vec<PieceView> {
    game.on_table().map(|piece| piece_view(game, piece)).collect()
}

fn piece_view(game: &GalacticHeroes, piece: &Piece) -> PieceView {
    let plain = |name: String, role| PieceView::new(piece.clone(), name, role, game.radius(piece));
    if let Some(hero) = game.hero(piece.id) {
        let in_turn = hero.seat.is_some() && hero.seat == game.seat_in_turn();
        let actions = in_turn.then(|| ((hero.actions + u8::from(game.ordered == Some(piece.id))).min(2), 2));
        let detail = hero.card.detail();
        let badges = hero_badges(game, hero);
        PieceView { detail, seat: hero.seat, badges, actions, ..plain(hero.card.name.to_string(), Role::Hero) }
    } else if let Some(vehicle) = game.vehicle(piece.id) {
        let seat = game.pilot_of(piece.id).and_then(|pilot| pilot.seat);
        PieceView { detail: vehicle.card.detail(), seat, ..plain(vehicle.card.name.to_string(), Role::Vehicle) }
    } else if let Some(figure) = piece.figure() {
        let held = game.tokens_with(piece.id).len();
        let badges = (held > 1).then(|| Badge::new(Icon::Star, counted(held, "token"))).into_iter().collect();
        let role = if game.is_boss(piece.id) { Role::Boss } else { Role::Enemy };
        let name = game.config.enemy_name(figure);
        PieceView { detail: dice_words(game.enemy_dice(piece.id)), badges, ..plain(name, role) }
    } else {
        let name = capitalised(game.kind_words(piece.kind));
        let Some(chip) = game.chip(piece.id) else { return plain(name, Role::Marker) };
        let halfway = chip.half_downloaded.iter().filter(|_| !chip.taken);
        let badges =
            halfway.map(|seat| Badge::new(Icon::Download, format!("{} is halfway", game.player(*seat)))).collect();
        let detail = if chip.is_loot() { game.score_words(game.worth(chip)) } else { String::new() };
        PieceView { badges, detail, ..plain(name, if chip.is_loot() { Role::Loot } else { Role::Token }) }
    }
}

fn hero_badges(game: &GalacticHeroes, hero: &Hero) -> Vec<Badge> {
    let stunned =
        hero.stunned.then(|| Badge::new(Icon::Stunned, if hero.stirring { "Half recovered" } else { "Stunned" }));
    let trapped = hero.trapped.then(|| Badge::new(Icon::Trapped, "Trapped"));
    let loot = game.loot_of(hero).map(|loot| Badge::new(Icon::Loot, capitalised(game.kind_words(loot.piece.kind))));
    let ride = game.ride_of(hero).map(|vehicle| Badge::new(Icon::Vehicle, vehicle.card.kind.title.to_string()));
    [stunned, trapped, loot, ride].into_iter().flatten().collect()
}
