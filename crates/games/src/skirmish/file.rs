//! Reads a skirmish's game file, as docs/board-games.md describes it.

use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use tablesight_core::geometry::board::{Board, BoardFile};
use tablesight_core::text::Name;

use super::config::{
    Config, MOST_IN_SQUAD, POINTS, SEAT_NAMES, check_board, example_board, example_cards, house_with, rosters,
};
use super::editor::SkirmishEditor;
use super::state::Skirmish;
use super::unit::{Stance, Unit};
use super::variant::Variant;
use crate::cards::{Card, CardEntry};
use crate::{EditorSupport, GameText, Problem, Purpose, Setup};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, bound = "")]
struct GameFile<V: Variant> {
    #[serde(rename = "rules", default)]
    _rules: IgnoredAny,
    #[serde(default)]
    with: Vec<Spanned<String>>,
    points: Option<u16>,
    #[serde(default)]
    house: V::House,
    board: Option<BoardFile>,
    board_corners: Option<Spanned<Vec<[f64; 2]>>>,
    #[serde(default)]
    card: Vec<CardEntry>,
    #[serde(default)]
    player: Vec<Spanned<PlayerEntry>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlayerEntry {
    name: Option<Name>,
    squad: Option<Spanned<String>>,
    #[serde(alias = "hero")]
    character: Vec<CharacterEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CharacterEntry {
    figure: Option<Spanned<i64>>,
    #[serde(alias = "type")]
    card: Spanned<String>,
    name: Option<Name>,
    at: Option<Spanned<String>>,
    hit_points: Option<Spanned<i32>>,
}

pub fn read<V: Variant>(text: GameText, options: &[String], purpose: Purpose) -> Result<Setup, Problem> {
    let file: GameFile<V> = text.parse()?;
    let known = || V::OPTIONS.iter().map(|[name, ..]| (*name, name.to_string()));
    let with = file.with.iter().map(|option| text.choice(option, "an option of this game", known()));
    let options = [options.to_vec(), with.collect::<Result<_, _>>()?].concat();
    let mut config = Config::<V> {
        players: SEAT_NAMES.map(Into::into),
        units: Vec::new(),
        board: file.board(text)?,
        house: house_with::<V>(file.house.clone(), &options),
    };
    let own = V::FORM.entries(text, &file.card)?;
    for (card, entry) in own.iter().zip(&file.card) {
        SkirmishEditor::<V>::NEW.summary(card).map_err(|problem| text.problem(entry.span(), problem.message))?;
    }
    let places = file.add_squads(text, &own, &mut config)?;
    for (seat, player) in (0..2).map(|seat| (seat, file.player.get(seat))).filter(|_| purpose == Purpose::Play) {
        let line = player.map(|player| text.line_of(player.span().start));
        config
            .check_squad(seat, file.points.map_or(POINTS, i32::from))
            .map_err(|problem| Problem { line, ..problem })?;
    }
    let mut setup = Setup::new(V::NAME, &config);
    if let Some(corners) = &file.board_corners {
        setup.board_corners = text.board_corners(corners, &config.board)?;
    }
    let mut game = Skirmish::on_table(config, &setup.board_corners, &[]);
    for (unit, at) in places {
        let stance = game.map().board().named(at.get_ref()).map(|cell| Stance { unit, cell });
        let stance = stance.filter(|stance| game.situation().has_room(*stance)).ok_or_else(|| {
            let fix = "Name a free cell of the board, such as \"C4\"";
            text.problem(at.span(), format!("{} cannot stand at \"{}\". {fix}", game.name(unit), at.get_ref()))
        })?;
        game.status[unit].cell = Some(stance.cell);
        setup.pieces.push(game.piece(stance));
    }
    setup.pieces.sort_by_key(|piece| piece.id);
    Ok(setup)
}

impl<V: Variant> GameFile<V> {
    fn board(&self, text: GameText) -> Result<Board, Problem> {
        let Some(board) = &self.board else { return Ok(example_board::<V>()) };
        let board = board.build(text.0)?;
        check_board::<V>(&board).map(|()| board)
    }

    /// Adds the players and their figures. A seat with none takes a ready-made squad. Returns the written places.
    fn add_squads(
        &self,
        text: GameText,
        own: &[Card],
        config: &mut Config<V>,
    ) -> Result<Vec<(usize, &Spanned<String>)>, Problem> {
        if let Some(third) = self.player.get(2) {
            return Err(text.problem(third.span(), format!("{} is for two players. Leave this one out", V::TITLE)));
        }
        let rosters = rosters::<V>(own);
        let cards = [own, &example_cards::<V>()].concat();
        let names = Vec::from_iter(cards.iter().map(Card::name));
        let mut places = Vec::new();
        for seat in 0..2 {
            let player = self.player.get(seat).map(Spanned::get_ref);
            if let Some(name) = player.and_then(|player| Name::given(player.name.as_ref())) {
                config.players[seat] = name.into();
            }
            let characters = player.map_or(&[][..], |player| &player.character);
            let roster = match player.and_then(|player| player.squad.as_ref()) {
                Some(squad) => {
                    text.choice(squad, "a squad", rosters.iter().map(|(name, members)| (name.as_str(), &members[..])))?
                }
                None if characters.is_empty() => &rosters[seat].1,
                None => &[],
            };
            if roster.len() + characters.len() > MOST_IN_SQUAD {
                return Err(Problem::new(format!(
                    "{}'s squad has over {MOST_IN_SQUAD} figures. Leave some out",
                    config.players[seat]
                )));
            }
            for (name, card) in roster {
                config.units.push(Unit {
                    figure: 0,
                    name: name.as_str().into(),
                    seat,
                    card: V::profile(card, &config.house)?,
                    wounds: 0,
                });
            }
            for character in characters {
                let card = text.choice(&character.card, "a card", names.iter().map(String::as_str).zip(&cards))?;
                places.extend(character.at.as_ref().map(|at| (config.units.len(), at)));
                config.units.push(character.unit(text, card, seat, config)?);
            }
        }
        let free: Vec<u8> = (1..=99).filter(|figure| config.units.iter().all(|unit| unit.figure != *figure)).collect();
        for (unit, figure) in config.units.iter_mut().filter(|unit| unit.figure == 0).zip(free) {
            unit.figure = figure;
        }
        let names: Vec<_> = config.units.iter().map(|unit| unit.name.clone()).collect();
        for unit in config.units.iter_mut().filter(|unit| names.iter().filter(|name| **name == unit.name).count() > 1) {
            unit.name = format!("{} #{}", unit.name, unit.figure).into();
        }
        Ok(places)
    }
}

impl CharacterEntry {
    /// Its figure is 0 if the file leaves the number to the program.
    fn unit<V: Variant>(
        &self,
        text: GameText,
        card: &Card,
        seat: usize,
        config: &Config<V>,
    ) -> Result<Unit<V::Stats>, Problem> {
        let name = Name::given(self.name.as_ref()).unwrap_or(card.name());
        let card = V::profile(card, &config.house)?;
        let is_free = |figure: i64| {
            (1..=99).contains(&figure) && config.units.iter().all(|unit| i64::from(unit.figure) != figure)
        };
        if let Some(figure) = self.figure.as_ref().filter(|figure| !is_free(*figure.get_ref())) {
            return Err(text.problem(figure.span(), format!("{name} needs a figure number of its own, from 1 to 99")));
        }
        if let Some(left) = self.hit_points.as_ref().filter(|left| !(1..=card.hit_points).contains(left.get_ref())) {
            return Err(text.problem(left.span(), format!("{name} can have 1 to {} Hit Points left", card.hit_points)));
        }
        let wounds = self.hit_points.as_ref().map_or(0, |left| card.hit_points - left.get_ref());
        Ok(Unit {
            figure: self.figure.as_ref().map_or(0, |figure| *figure.get_ref() as u8),
            name: name.into(),
            seat,
            card,
            wounds,
        })
    }
}
