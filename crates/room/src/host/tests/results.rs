use super::*;
use reflexion_core::recipe::json;
use share::class;

fn lines(room: &Room) -> Vec<share::Line> {
    room.table.values().map(|(line, _)| line.clone()).collect()
}

#[test]
fn the_class_table_has_each_persons_best_turn_at_each_activity() {
    let mut room = Room::new(100, 20);
    let [ada] = room.join_all();
    for text in ["no", "yes please", "no again"] {
        room.run(ada, text);
    }
    let (first, best) = (room.host.table(), room.person(ada));
    assert_eq!((best.tries, best.solved, best.trials, &*best.wrote), (3, true, 1, "yes please"));
    let (runs, judged) = read_best(&room.rows[&best_key(&first, 1)]).unwrap();
    assert_eq!((&*runs[0].header.recipe.prompt, judged.solved()), ("yes please", true));

    room.command(Command::Switch(exercise("Second")));
    assert_eq!(room.person(ada).tries, 0);
    room.run(ada, "no");
    let standings = |table: &str| {
        Vec::from_iter(class::rows(&lines(&room), table, false).iter().map(|row| row.line.standing))
    };
    assert_eq!(standings(&first), [share::Standing::Met]);
    assert_eq!(standings(&room.host.table()), [share::Standing::Failed]);
    assert_eq!(room.table.len(), 2);

    room.command(Command::Switch(exercise("First")));
    assert_eq!(Person { spend: best.spend, ..room.person(ada) }, best);
}

#[test]
fn a_teachers_exercise_shares_its_table_with_what_is_handed_in() {
    let mut room = Room::new(100, 20);
    let [ada] = room.join_all();
    room.run(ada, MAGIC);
    let (line, ruled) = room.table.values().next().unwrap();
    let own = HandIn::new("Bo", "bo".into(), room.now.iso.clone(), ruled.run.clone()).unwrap();
    let plain = share::Line::of(&own.from_attendee().unwrap());
    let facts = |it: &share::Line| (it.exercise.clone(), it.standing, it.tokens, it.fields.clone());
    assert_eq!(facts(line), facts(&plain));
}

#[test]
fn a_held_back_case_decides_the_row_and_stays_off_the_phone() {
    let mut room = Room::of(bundled("prompt"), Caps::default());
    let [ada] = room.join_all();
    *room.server.answer.borrow_mut() = Box::new(|_| Ok("2 x COFFEE".into()));
    room.run(ada, "Always two coffees.");
    let (line, hand_in) = room.table.values().next().unwrap();
    assert_eq!((line.standing, line.calls), (share::Standing::HiddenFailed, 3));
    assert_eq!((&*line.exercise, &*line.fields[0].text), ("prompt@venue", "Always two coffees."));
    assert!(room.requests()[1].contains("muffin"));
    assert!(!format!("{:?}", room.phones[ada].told).to_lowercase().contains("muffin"));

    // The rescue takes it out and brings it back, but an attendee cannot hand it in.
    let read = HandIn::read(&json::write(hand_in)).unwrap();
    assert_eq!(share::Line::of(&read), *line);
    assert_eq!(read.from_attendee().unwrap_err().code, "hand-in.states-result");
}

#[test]
fn someone_who_is_removed_leaves_every_table() {
    let mut room = Room::new(100, 20);
    let [rude, bo] = room.join_all();
    room.run(rude, MAGIC);
    room.command(Command::Switch(exercise("Second")));
    room.run(rude, MAGIC);
    room.run(bo, MAGIC);
    room.command(Command::Remove(1));
    assert_eq!(Vec::from_iter(lines(&room).into_iter().map(|line| line.name)), ["Guest 1"]);
}
