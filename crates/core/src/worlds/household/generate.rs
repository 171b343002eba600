//! A room from a seed. Saved runs resume in, and are checked against, the room of their seed, so
//! what a seed gives must never change.

use super::*;
use crate::recipe::Chore;

const SURFACES: [&str; 6] = ["counter", "table", "shelf", "desk", "sofa", "sink"];
const CONTAINERS: [&str; 5] = ["fridge", "microwave", "cupboard", "drawer", "chest"];
const FOODS: [&str; 5] = ["apple", "egg", "potato", "tomato", "lemon"];
const DISHES: [&str; 5] = ["mug", "plate", "bowl", "spoon", "pan"];
const ODDMENTS: [&str; 5] = ["book", "key", "pen", "candle", "vase"];
/// Things at one place at the start, the lamp among them.
const CROWD: usize = 2;

/// SplitMix64. A library's generator may change between its versions.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ mixed >> 31) % limit as u64) as usize
    }

    fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
        items
    }
}

impl House {
    pub(super) fn generate(chore: Chore) -> Self {
        let mut dice = Dice(chore.seed.into());
        let places = places(chore, &mut dice);
        let kinds: &[&[&str]] = match chore.kind {
            ChoreKind::Heat | ChoreKind::Cool => &[&FOODS],
            ChoreKind::Clean => &[&DISHES],
            ChoreKind::Examine => &[&ODDMENTS],
            ChoreKind::Place | ChoreKind::PlaceTwo => &[&FOODS, &DISHES, &ODDMENTS],
        };
        let thing = dice.shuffled(kinds.concat())[0];

        let order = dice.shuffled(0..places.len());
        let is_plain =
            |at: &usize| !Treatment::ALL.iter().any(|t| t.words()[1] == places[*at].name);
        let plain = || order.iter().copied().filter(is_plain);
        let target = plain().next().expect("every room has a plain place");
        let lit = plain().rfind(|at| places[*at].open.is_none()).expect("and a plain surface");
        let goal = Goal {
            kind: chore.kind,
            thing,
            place: if chore.kind == ChoreKind::Examine { lit } else { target },
        };
        let mut house = Self { places, items: Vec::new(), goal, at: None, examined: false };

        house.add(LAMP, LAMP.to_owned(), lit);
        let copies = if chore.kind == ChoreKind::PlaceTwo { 2 } else { 1 };
        let hiding = dice.shuffled((0..house.places.len()).filter(|at| *at != goal.place));
        for (copy, place) in hiding.into_iter().take(copies).enumerate() {
            let name = if copies == 1 { thing.to_owned() } else { format!("{thing} {}", copy + 1) };
            house.add(thing, name, place);
        }
        let others = dice.shuffled([FOODS, DISHES, ODDMENTS].concat()).into_iter();
        for kind in others.filter(|kind| *kind != thing).take(house.places.len()) {
            let place = dice.below(house.places.len());
            if house.items_at(place).count() < CROWD {
                house.add(kind, kind.to_owned(), place);
            }
        }
        // Or the thing that is wanted would always be named first.
        house.items.sort_by(|a, b| a.name.cmp(&b.name));
        house
    }

    fn add(&mut self, kind: &'static str, name: String, place: usize) {
        self.items.push(Item { kind, name, place: Some(place), treated: Vec::new() });
    }
}

/// What the task needs, a surface for the lamp and a door to open; then any others.
fn places(chore: Chore, dice: &mut Dice) -> Vec<Place> {
    let needed = Treatment::wanted_by(chore.kind).map(|treatment| treatment.words()[1]);
    let mut names = Vec::from_iter(needed);
    names.extend([SURFACES[dice.below(SURFACES.len() - 1)], CONTAINERS[2 + dice.below(3)]]);
    let mut others = dice.shuffled([&SURFACES[..], &CONTAINERS].concat());
    others.retain(|name| !names.contains(name));
    names.extend(others.into_iter().take(chore.places as usize - names.len()));
    let place =
        |name| Place { name, open: CONTAINERS.contains(&name).then_some(false), searched: false };
    dice.shuffled(names).into_iter().map(place).collect()
}
