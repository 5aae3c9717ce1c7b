// The teacher's own time zone is most likely the course's.
document.querySelector("[name=zone]").value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
