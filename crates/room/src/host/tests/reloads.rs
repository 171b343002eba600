use super::*;

#[test]
fn a_reload_at_any_step_repeats_no_call_that_was_saved_and_loses_no_turn() {
    for steps in 1.. {
        let mut room = Room::new(100, 10);
        let [a, b] = room.join_all();
        room.command(Command::Pause);
        room.run(a, "a");
        room.run(b, "b please");
        room.host.take(Input::Command(Command::GoOn), &room.now);
        if !(0..steps).all(|_| room.step()) {
            assert!(steps > 20);
            break;
        }
        let saved = room.rows.iter().filter(|(key, _)| key.starts_with(LIVE));
        let saved = saved.filter(|(_, text)| text.contains("call-finished")).count();
        let before = room.requests().len();
        room.reload();
        room.settle();

        assert_eq!(room.requests().len() - before, 4 - saved, "after {steps} steps");
        assert!(before - saved <= 1);
        assert_eq!(room.host.spend().calls as usize, room.requests().len());
        assert_eq!([a, b].map(|it| room.remark(it)), ["judged.failed", "judged.met"]);
        assert_eq!(
            [a, b].map(|it| (room.person(it).tries, room.person(it).spend.calls)),
            [(1, 3), (1, 1)]
        );
        assert_eq!(room.table.len(), 2);
        assert_eq!(room.phones[a].events.len(), room.status(a).run.as_ref().unwrap().events);
    }
}

#[test]
fn the_door_the_pause_the_line_and_the_spend_outlast_a_reload() {
    let mut room = Room::new(50, 9);
    let phones = room.join_all::<12>();
    room.run(0, MAGIC);
    room.command(Command::Pause);
    room.command(Command::Lock(true));
    phones.into_iter().rev().for_each(|phone| room.run(phone, MAGIC));
    let look = |room: &Room| {
        let statuses = phones.map(|it| (room.status(it).clone(), room.person(it)));
        (statuses, room.host.spend(), room.host.caps(), room.host.pause(), room.host.is_locked())
    };
    let before = look(&room);
    room.phones.iter_mut().for_each(|phone| phone.status = Status::default());
    room.reload();
    room.settle();
    assert_eq!(look(&room), before);
}

#[test]
fn a_room_that_was_forgotten_comes_back_paused_and_locked() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.wait(13 * 60 * 60);
    room.reload();
    room.run(ada, MAGIC);
    assert!(room.host.is_locked() && room.requests().is_empty());
}

#[test]
fn damaged_rows_are_refused() {
    let mut room = Room::new(100, 10);
    let [ada] = room.join_all();
    room.run(ada, "no");
    let live = room.rows.iter().filter(|(key, _)| key.starts_with(LIVE));
    let rows = Vec::from_iter(live.map(|(_, text)| text.clone()));
    for at in 0..rows.len() - 1 {
        let (mut lacking, mut cut) = (rows.clone(), rows.clone());
        lacking.remove(at);
        cut[at].pop();
        for rows in [lacking, cut] {
            let refusal = Host::restore(&rows, [2; 15], &room.now).err();
            assert_eq!(refusal, Some(Message::new("hosting.damaged")), "row {at}");
        }
    }
}
