import json

import pytest

from residuo.integrations.lti.members import CUSTOM, Member
from residuo.server.links import sections_of


@pytest.mark.parametrize(
    ("given", "sections"),
    [('["Lab 1, M-T", "B"]', ("Lab 1, M-T", "B")), ("$com.instructure.User.sectionNames", ())],
)
def test_canvas_lists_each_member_with_their_sections(given, sections):
    listed = {"user_id": "u", "message": [{CUSTOM: {"canvas_sections": given}}]}
    assert Member.read(listed).sections == sections


def sections(linked):
    with linked.site.service.course_state as course_state:
        course_state.refresh()
        return {each.id: each.section for each in course_state.term.roster.people if each.section}


@pytest.mark.slow
@pytest.mark.parametrize("just_linked", ["canvas"], indirect=True)
def test_a_section_in_canvas_is_taken_at_first_and_later_offered(just_linked):
    linked, teacher = just_linked, just_linked.site.teacher

    def launch(subject, section, **more):
        linked.lms.tool.custom |= {"canvas_sections": json.dumps([section]), **more}
        return linked.signed_in_as(subject)

    assert linked.lms.tool.custom["canvas_sections"] == "$com.instructure.User.sectionNames"
    launch("ua", "A")
    launch("ue", "B")
    linked.confirm(ua="ana", ue="eva")
    assert sections(linked) == {"ana": "A", "eva": "B"}
    launch("ua", "B")
    assert sections(linked)["ana"] == "A"
    assert "The LMS has Simulated Ana in another section" in teacher.get("/")()
    teacher.get("/people").follow("See what would change").submit("/people/change")
    assert sections(linked)["ana"] == "B" and "another section" not in teacher.get("/")()

    linked.lms.enrol("ta", "Simulated Tess", role="TeachingAssistant")
    tess = launch("ta", "B", canvas_limited="true")
    with linked.site.service.course_state as course_state:
        assert sections_of(course_state.term.store, tess) == ["B"]
    assert "Grades section B" in teacher.get("/lms")("#staff")
