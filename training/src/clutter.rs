//! Whatever else lies on a family's table, and most of all what could be taken for a die.

use crate::chance::{Chance, Colour};
use crate::scene::{MM, Solid};
use crate::shape::{Point, Shape};
use crate::surface::{Pattern, Surface};

/// The parts of one thing, round the origin. The first is the lowest and widest.
pub fn any(chance: &mut Chance) -> Vec<Solid> {
    let plain = Surface::plain(chance.colour());
    let size = MM * chance.between(5.0, 11.0);
    let (shape, half, surface) = match chance.below(16) {
        0 | 1 => return card(chance),
        2 => return token(chance),
        3 => return figure(chance),
        4 => return fingers(chance),
        5..=7 => {
            let pitch = 8.0 * MM * chance.between(0.85, 1.15);
            let studs = [(1.0, 1.0), (2.0, 1.0), (2.0, 2.0), (2.0, 2.0), (2.0, 2.0), (3.0, 2.0), (4.0, 2.0)];
            let (along, across) = studs[chance.below(studs.len())];
            (Shape::Brick { pitch }, Point::new(along, across, chance.between(0.6, 1.5)) * pitch / 2.0, plain)
        }
        8 | 9 => {
            (block(size * chance.between(0.02, 0.4)), Point::from_fn(|_, _| size * chance.between(0.7, 1.1)), plain)
        }
        10 | 11 => (Shape::Egg, Point::new(chance.between(1.0, 1.4), 1.0, chance.between(0.5, 1.0)) * size, plain),
        12 => {
            let marks = Pattern::Marks { spread: 0.22 * chance.below(2) as f32, radius: chance.between(0.08, 0.16) };
            let surface = Surface::centred(marks, [chance.colour(), chance.colour()], size);
            (Shape::Disc, Point::new(size, size, MM), surface)
        }
        13 => (block(0.25 * size), Point::new(100.0, 0.26 * size, 0.26 * size), plain),
        14 => {
            let wrapper = Surface { size: size * chance.between(0.4, 2.0), ..Surface::table(chance) };
            (Shape::Egg, Point::new(chance.between(1.0, 1.8), 1.0, 0.7) * size, wrapper)
        }
        _ => {
            let half = Point::new(chance.between(20.0, 60.0), chance.between(20.0, 40.0), chance.between(0.5, 20.0));
            (block(0.4), half, if chance.is(0.5) { plain } else { Surface::table(chance) })
        }
    };
    vec![Solid::new(shape, half, surface, chance)]
}

fn block(rounding: f32) -> Shape {
    Shape::Block { rounding, ball: f32::MAX }
}

fn tag(paper: Colour, side: f32, chance: &mut Chance) -> Surface {
    let ink = Colour::repeat(chance.between(0.01, 0.1));
    Surface::centred(Pattern::Tag { bits: chance.bits() }, [paper, ink], side / 8.0)
}

fn token(chance: &mut Chance) -> Vec<Solid> {
    let radius = MM * chance.between(14.0, 21.0);
    let surface = tag(chance.white(), radius * chance.between(0.9, 1.1), chance);
    vec![Solid::new(Shape::Disc, Point::new(radius, radius, 0.7), surface, chance)]
}

fn card(chance: &mut Chance) -> Vec<Solid> {
    let paper = chance.white();
    let side = MM * chance.between(14.0, 26.0);
    let mut parts =
        vec![Solid::new(block(0.0), Point::new(2.5 * side, 0.8 * side, 0.1), Surface::plain(paper), chance)];
    for end in [-1.7, 1.7] {
        let surface = tag(paper, side, chance);
        let tag = Solid::new(block(0.0), Point::new(0.55 * side, 0.55 * side, 0.2), surface, chance);
        parts.push(tag.shifted(Point::x() * end * side));
    }
    let middle = if chance.is(0.3) {
        Surface::anywhere(Pattern::Scribble, [paper, chance.black()], chance.between(5.0, 12.0), chance)
    } else {
        Surface::plain(chance.colour())
    };
    parts.push(Solid::new(Shape::Disc, Point::new(0.7 * side, 0.7 * side, 0.3), middle, chance));
    if chance.is(0.7) {
        parts.extend(figure(chance));
    }
    parts
}

fn figure(chance: &mut Chance) -> Vec<Solid> {
    let size = MM * chance.between(6.0, 11.0);
    let clothes = Surface::plain(chance.colour());
    let body = Solid::new(Shape::Egg, Point::new(1.2, 1.0, 2.0) * size, clothes, chance);
    let skin = if chance.is(0.5) { Surface::plain(skin(chance)) } else { clothes };
    let head = Solid::new(Shape::Egg, Point::repeat(0.8 * size), skin, chance).shifted(Point::z() * 3.4 * size);
    let mut parts = vec![body, head];
    for _ in 0..chance.below(5) {
        let half = Point::from_fn(|_, _| size * chance.between(0.15, 0.6));
        let place = Point::new(chance.between(-1.3, 1.3), chance.between(-1.3, 1.3), chance.between(2.0, 4.0));
        parts.push(Solid::new(Shape::Egg, half, Surface::plain(chance.colour()), chance).shifted(place * size));
    }
    parts
}

fn fingers(chance: &mut Chance) -> Vec<Solid> {
    let skin = Surface::plain(skin(chance));
    let half = Point::new(chance.between(20.0, 40.0), 8.0, 7.0) * MM;
    let finger = |number: usize| {
        let place = Point::new(chance.between(-8.0, 8.0), 17.0 * number as f32, 0.0) * MM;
        Solid::new(block(6.9 * MM), half, skin, chance).shifted(place)
    };
    (0..2).map(finger).collect()
}

fn skin(chance: &mut Chance) -> Colour {
    Colour::new(1.0, chance.between(0.45, 0.7), chance.between(0.25, 0.5)) * chance.between(0.1, 0.8)
}
