<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="glfit">
{% for suite in suites %}
  <testsuite name="{{ suite.name }}" tests="{{ suite.cases|length }}" failures="{{ suite.failures }}" errors="{{ suite.errors }}" skipped="{{ suite.skipped }}" time="{{ suite.seconds|round(3) }}">
  {% for case in suite.cases %}
    <testcase classname="{{ suite.name }}" name="{{ case.result.test }}" time="{{ case.result.seconds|round(3) }}">
    {% if case.result.status == "fail" %}
      <failure message="{{ case.headline }}">{{ case.details }}</failure>
    {% elif case.result.status == "skip" %}
      <skipped message="{{ case.headline }}"/>
    {% elif case.result.status != "pass" %}
      <error type="{{ case.result.status }}" message="{{ case.headline }}">{{ case.details }}</error>
    {% elif case.result.flaky %}
      <flakyFailure type="fail" message="{{ case.headline }}"><stackTrace>{{ case.details }}</stackTrace></flakyFailure>
    {% endif %}
    </testcase>
  {% endfor %}
  </testsuite>
{% endfor %}
</testsuites>
