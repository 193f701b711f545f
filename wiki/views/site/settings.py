"""The page where an administrator sets the site's name, home page, licence and sign-up."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from wiki.accounts.forms import SiteForm
from wiki.accounts.models import Rank, Site
from wiki.accounts.operations import update_site
from wiki.offline.runtime import MISSING, runtime_files
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.posting.stale_forms import lock_if_posted, refuse_if_stale
from wiki.views.responses import posted_data, render_form_page


@checked_view(Rank.ADMIN, FORM_METHODS)
def site_settings(request: HttpRequest) -> HttpResponse:
    with lock_if_posted(request):
        form = SiteForm(posted_data(request), instance=Site.get())
        refuse_if_stale(form)
        if form.is_valid():
            update_site(form, signed_in_user(request))
            return redirect("home")
    intro = "" if runtime_files() else MISSING
    return render_form_page(request, "Site settings", form, "Save", intro=intro)
