select slots{% if not unsettled %}, count, passes{% endif %} from {{ united }} where is_unsettled = {{ unsettled }}
