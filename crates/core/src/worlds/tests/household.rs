use crate::recipe::{Chore, ChoreKind, Named};
use crate::record::{Move, Room, Search, Spot};
use crate::worlds::Environment;
use crate::worlds::household::{Ending, Episode};

fn chore(seed: u32, kind: ChoreKind, places: u32) -> Chore {
    Chore { seed, kind, places, actions: Chore::DEFAULT_ACTIONS, hints: false }
}

fn act(episode: &mut Episode, action: String) -> Move {
    episode.act(String::new(), action, &Search::default())
}

/// 200 tasks, in which every kind comes in every size.
fn chores() -> impl Iterator<Item = Chore> {
    (0..200).map(|n| chore(n, ChoreKind::ALL[n as usize % 6], Chore::MIN_PLACES + n % 7))
}

/// The next command, from nothing but what the agent has seen.
fn solve(room: &Room) -> String {
    let words: Vec<_> = room.goal.split(' ').collect();
    let (verb, target) = (words[0], words[words.len() - 1]);
    let kind = if words[1] == "the" { words[2] } else { words[1] };
    let thing_at = |spot: &Spot, kind: &str| {
        let mut names = spot.things.iter().flatten().map(|thing| thing.name.clone());
        names.find(|name| name.split(' ').next() == Some(kind))
    };
    let at = |place: &str, command: String| match room.at.map(|at| &room.places[at]) {
        Some(here) if here.name == place && here.open == Some(false) => format!("open {place}"),
        Some(here) if here.name == place => command,
        _ => format!("go to {place}"),
    };
    let appliance = [("clean", "sink"), ("heat", "microwave"), ("cool", "fridge")];
    let appliance = appliance.into_iter().find(|(own, _)| *own == verb).map(|(_, place)| place);
    let known = match (&room.holding, appliance) {
        (None, _) => room.places.iter().filter(|spot| spot.name != target).find_map(|spot| {
            Some(at(&spot.name, format!("take {} from {}", thing_at(spot, kind)?, spot.name)))
        }),
        (Some(held), Some(place)) if held.states.is_empty() => {
            Some(at(place, format!("{verb} {kind} with {place}")))
        }
        (Some(_), _) if verb == "examine" => {
            let lit = room.places.iter().find(|spot| thing_at(spot, "lamp").is_some());
            lit.map(|spot| at(&spot.name, "use lamp".into()))
        }
        (Some(held), _) => Some(at(target, format!("put {} in {target}", held.name))),
    };
    known.unwrap_or_else(|| {
        at(&room.places.iter().find(|spot| spot.things.is_none()).unwrap().name, "look".into())
    })
}

#[test]
fn a_solver_that_sees_only_what_the_agent_sees_does_every_task() {
    for chore in chores() {
        let mut episode = Episode::new(chore);
        assert!(!episode.room().done && episode.room().places.len() == chore.places as usize);
        while episode.ending().is_none() {
            let command = solve(&episode.room());
            let turn = act(&mut episode, command);
            assert!(!turn.refused, "{chore:?}: {turn:?}");
        }
        assert_eq!(episode.ending(), Some(Ending::Done), "{chore:?}");
    }
}

/// Each place with all that is there.
fn searched(chore: Chore) -> Vec<(Spot, Vec<String>)> {
    let mut episode = Episode::new(chore);
    for Spot { name, .. } in episode.room().places {
        act(&mut episode, format!("go to {name}"));
        act(&mut episode, format!("open {name}"));
    }
    let names = |spot: &Spot| spot.things.iter().flatten().map(|one| one.name.clone()).collect();
    episode.room().places.into_iter().map(|spot| (spot.clone(), names(&spot))).collect()
}

#[test]
fn a_seed_always_gives_the_same_room() {
    use ChoreKind::*;
    for (chore, expected) in [
        (
            chore(1, Place, 4),
            "put the pan on the counter: table(tomato) sofa(lamp,plate) drawer(mug,pan) \
             counter(key)",
        ),
        (
            chore(2, Heat, 6),
            "heat the lemon and put it in the cupboard: table(mug,tomato) chest(lemon,potato) \
             microwave() cupboard() counter(bowl,spoon) shelf(lamp,pen)",
        ),
        (
            chore(3, Examine, 4),
            "examine the vase under the lamp: chest(apple,bowl) sink() cupboard(vase) \
             desk(book,lamp)",
        ),
        (
            chore(4, Clean, 5),
            "clean the bowl and put it on the counter: counter(candle) desk(egg,lamp) \
             drawer(potato,tomato) sink(vase) fridge(bowl)",
        ),
        (
            chore(5, Cool, 8),
            "cool the tomato and put it on the desk: drawer(potato) microwave(plate) \
             fridge(mug) table(vase) desk(book) counter(candle,tomato) chest() shelf(lamp,spoon)",
        ),
        (
            chore(u32::MAX, PlaceTwo, 10),
            "put bowl 1 and bowl 2 in the drawer: microwave() table(bowl 2,lamp) \
             counter(lemon,pan) fridge(bowl 1,pen) sink(mug,tomato) sofa() cupboard(apple) \
             chest(candle,plate) desk() drawer()",
        ),
    ] {
        let places = searched(chore).into_iter();
        let places: Vec<_> =
            places.map(|(spot, all)| format!("{}({})", spot.name, all.join(","))).collect();
        assert_eq!(format!("{}: {}", Episode::new(chore).room().goal, places.join(" ")), expected);
    }
}

#[test]
fn things_stay_out_of_sight_until_their_place_is_reached_and_open() {
    for chore in chores().map(|chore| Chore { hints: true, ..chore }) {
        let start = Episode::new(chore).room();
        assert!(start.places.iter().all(|spot| spot.things.is_none()));
        for (at, (spot, things)) in searched(chore).into_iter().enumerate() {
            let mut episode = Episode::new(chore);
            let turn = act(&mut episode, format!("go to {}", spot.name));
            let seen = |thing: &String| turn.observation.contains(&format!(" {thing}"));
            let is_open = spot.open.is_none();
            // "open" holds "pen", but not " pen".
            assert!(things.iter().all(|thing| seen(thing) == is_open), "{turn:?}");
            let known = episode.room().places.into_iter().map(|spot| spot.things.is_some());
            assert!(known.enumerate().all(|(other, known)| known == (other == at && is_open)));
        }
    }
}

#[test]
fn each_command_works_or_says_why_not() {
    // In the second room above. The commands, the last observation, and whether any was imagined.
    for (commands, expected, slips) in [
        ("Go to the Table 1.", "You see: mug and tomato.", false),
        ("go to attic", "no place called", false),
        ("go to table and take mug", "not a command", false),
        ("open chest", "not at the chest", false),
        ("go to table; open table", "has no door", false),
        ("go to chest; take lemon", "closed. Open it first", false),
        ("go to chest; open chest; close chest; look", "It is closed.", false),
        ("go to table; take lemon from table", "no lemon here", true),
        ("go to table; take lemon from chest", "not at the chest", false),
        ("go to table; pick up the mug; take tomato", "already hold the mug", false),
        ("go to shelf; take lamp", "cannot be moved", false),
        ("go to table; use lamp", "no lamp here", true),
        ("go to table; take mug; examine mug", "no lamp here", false),
        ("go to shelf; take pen; turn on the lamp", "examine the pen", false),
        ("go to microwave; heat lemon with microwave", "do not hold the lemon", true),
        ("LEMON; heat lemon", "not at the microwave", false),
        ("LEMON; go to cupboard; put lemon in cupboard", "closed. Open it first", false),
        ("LEMON; go to cupboard; open cupboard; drop lemon; look", "You see: lemon.", false),
        (
            "LEMON; go to microwave; heat lemon; go to cupboard; open cupboard; drop hot lemon",
            "is done",
            false,
        ),
    ] {
        let mut episode = Episode::new(chore(2, ChoreKind::Heat, 6));
        let commands = commands.replace("LEMON", "go to chest; open chest; take lemon");
        let turns: Vec<_> = commands.split("; ").map(|c| act(&mut episode, c.into())).collect();
        let observation = &turns.last().unwrap().observation;
        assert!(observation.contains(expected), "{commands}: {observation}");
        assert_eq!(!episode.slips.is_empty(), slips, "{commands}");
        assert_eq!(episode.room().done, expected == "is done", "{commands}");
    }
}

proptest::proptest! {
    #[test]
    fn every_listed_command_works_after_any_others(
        seed: u32,
        moves in proptest::collection::vec((0..20usize, r"(take |put |go to |the |egg|[ 12]|\PC){0,6}"), 0..30),
    ) {
        let mut episode = Episode::new(chore(seed, ChoreKind::ALL[seed as usize % 6], 4));
        for (pick, noise) in moves {
            act(&mut episode, noise);
            let choices = episode.room().choices;
            assert!(!act(&mut episode, choices[pick % choices.len()].clone()).refused);
        }
    }
}

#[test]
fn only_the_same_unknown_command_over_and_over_is_being_stuck() {
    for (commands, is_stuck) in [(["help", "dance", "sing", "nap"], false), (["help"; 4], true)] {
        let mut episode = Episode::new(chore(2, ChoreKind::Heat, 6));
        commands.into_iter().for_each(|said| _ = act(&mut episode, said.into()));
        assert_eq!(episode.ending().is_some(), is_stuck, "{commands:?}");
    }
}
