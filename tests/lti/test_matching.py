import pytest

from residuo.integrations.lti.matching import recognise
from residuo.integrations.lti.members import VOCABULARY, Member
from residuo.store.people import Identity, Person
from residuo.store.roster import Roster

ROSTER = Roster(
    (
        Person("Ana Paz Ruiz", (Identity("email", "roster", "ana@x.test"),), ("a1",), True),
        Person("Bea Luna", (), ("bea-luna",)),
        Person("Cai Sol", (), ("c1",), True),
        Person("Cai Sol", (), ("c2",), True),
    )
)


@pytest.mark.parametrize(
    ("member", "classmates", "person", "doubts"),
    [
        (Member("1", "Anita Paz", "ana@x.test"), None, "a1", ()),
        (Member("1", "Cai Sol", ids=("C2",)), None, "c2", ()),
        (Member("1", "LUNA, Bea"), [], "bea-luna", ()),
        (Member("1", "Bea Luna"), None, None, ("bea-luna",)),
        (Member("1", "Bea Luna"), [Member("2", "Bea Luna")], None, ("bea-luna",)),
        (Member("1", "Ana Paz Ruiz", "other@x.test"), [], None, ("a1",)),
        (Member("1", "Ana Ruiz"), [], None, ("a1",)),
        (Member("1", "Cai Sol"), [], None, ("c1", "c2")),
        (Member("1", "Zoe Mar", ids=("c1",)), [], None, ("c1",)),
        (Member("1", "Ana Sol", "ana@x.test", ("c1",)), [], None, ("a1", "c1")),
        (Member("1"), [], None, ("a1", "bea-luna", "c1", "c2")),
        (Member("1", "Zoe Mar", "zoe@x.test"), [], "zoe-mar", ()),
    ],
)
def test_a_match_is_certain_or_is_left_to_the_teacher(member, classmates, person, doubts):
    everyone = [] if classmates is None else [member, *classmates]
    [found] = recognise(ROSTER, [member], [], everyone)
    assert found.doubts == doubts
    assert found.person == person if person else not ROSTER.called(found.person)


def test_nobody_takes_over_a_person_who_has_an_account():
    member = Member("2", "Ana Paz Ruiz", "ana@x.test")
    [found] = recognise(ROSTER, [member], ["a1"], [member])
    assert found.person != "a1" and not ROSTER.called(found.label)


@pytest.mark.parametrize(
    ("roles", "role"),
    [
        (["Learner"], "student"),
        ([f"{VOCABULARY}#Instructor"], "teacher"),
        ([f"{VOCABULARY}#Instructor", f"{VOCABULARY}/Instructor#TeachingAssistant"], "assistant"),
        (
            ["http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor", "Learner"],
            "student",
        ),
        (["http://purl.imsglobal.org/vocab/lis/v2/system/person#Administrator", "Mentor"], None),
    ],
)
def test_only_the_role_in_the_course_counts(roles, role):
    assert Member.read("1", {}, roles).role == role
