use super::*;

#[test]
fn namesakes_are_told_apart_and_a_second_join_changes_nothing() {
    let mut room = Room::new(100, 10);
    let phones = ["Bo", " bo ", "Bo (2)"].map(|name| room.join(name));
    room.ask(0, Ask::Join { name: "Cy".into() });
    assert_eq!(phones.map(|it| room.status(it).name.clone()), ["Bo", "bo (2)", "Bo (2) (2)"]);
    assert_eq!(room.host.person(4), None);
    assert!(matches!(room.phones[0].told[1], Tell::Activity { round: 1, .. }));
}

#[test]
fn a_locked_door_keeps_out_only_those_who_are_not_in() {
    let mut room = Room::new(100, 10);
    let early = room.join("Early");
    room.command(Command::Lock(true));
    let late = room.join("Late");
    assert_eq!(room.status(late).standing, Standing::Locked);
    let entry = Entry::from([("prompt".into(), MAGIC.into())]);
    room.ask(late, Ask::Run { turn: 1, round: 1, entry });
    assert!(room.phones[late].told.iter().all(|tell| matches!(tell, Tell::Status(_))));
    room.run(early, MAGIC);
    assert_eq!(room.requests().len(), 1);

    room.command(Command::Lock(false));
    room.ask(late, Ask::Join { name: "Late".into() });
    assert_eq!(room.status(late).standing, Standing::In);
}

#[test]
fn a_full_room_has_a_place_again_when_someone_is_removed() {
    let mut room = Room::new(100, 10);
    room.join_all::<MAX_PEOPLE>();
    let last = room.join("Last");
    assert_eq!(room.status(last).standing, Standing::Full);
    room.command(Command::Remove(1));
    room.ask(last, Ask::Join { name: "Last".into() });
    assert_eq!(room.status(last).standing, Standing::In);
}

#[test]
fn someone_who_is_removed_loses_their_run_and_stays_out_after_a_reload() {
    let mut room = Room::new(100, 10);
    let [rude, next] = room.join_all();
    room.slow(true);
    room.run(rude, "rude");
    room.run(next, MAGIC);
    let again = room.turn(rude, "rude again");
    for number in [0, 1, 1, 99] {
        room.command(Command::Remove(number));
    }
    room.slow(false);
    room.reload();
    room.ask(rude, Ask::Join { name: "Polite".into() });
    room.ask(rude, again);
    assert_eq!((room.status(rude).standing, room.host.person(1)), (Standing::Removed, None));
    assert_eq!(room.requests(), ["rude", MAGIC]);
}

#[test]
fn a_repeated_replayed_or_refused_request_costs_no_call() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    let turn = room.turn(ada, MAGIC);
    let Input::Heard(payload) = room.seal(ada, &turn) else { unreachable!() };
    room.input(Input::Heard(payload.clone()));
    room.ask(ada, turn);
    room.reload();
    room.input(Input::Heard(payload));
    room.input(Input::Heard(b"noise".into()));

    let entry = Entry::from([("roles.actor.model".into(), "dear".into())]);
    room.ask(ada, Ask::Run { turn: 2, round: 1, entry });
    assert_eq!((room.status(ada).answered, &*room.refusal(ada)), (2, "entry.not-open"));
    assert_eq!(room.requests().len(), 1);
}

#[test]
fn a_flood_from_one_guest_gets_few_answers() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    let flood = Vec::from_iter((0..100).map(|_| room.seal(ada, &Ask::Sync(Have::default()))));
    room.phones[ada].told.clear();
    flood.into_iter().for_each(|input| room.input(input));
    let answers = room.phones[ada].told.iter().filter(|tell| matches!(tell, Tell::Status(_)));
    assert_eq!(answers.count(), 10);
}

#[test]
fn closing_stops_all_work_and_leaves_only_the_class_table() {
    let mut room = Room::new(100, 10);
    let [done, busy] = room.join_all();
    room.run(done, MAGIC);
    room.slow(true);
    room.run(busy, "no");
    room.command(Command::Close);
    room.slow(false);
    let late = room.join("Late");
    room.run(done, MAGIC);
    assert_eq!([done, busy, late].map(|it| room.status(it).standing), [Standing::Closed; 3]);
    assert_eq!((room.rows.len(), room.table.len(), room.requests().len()), (0, 1, 2));
}
